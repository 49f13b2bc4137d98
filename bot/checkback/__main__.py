from checkback.cli import main

main()
