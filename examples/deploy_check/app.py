from checkback import Agent, Bot

DEPLOYS = {"api": "running", "web": "succeeded"}


def deploy_status(service: str) -> str:
    """The state of a service's latest deploy."""
    return DEPLOYS.get(service, "There is no such service.")


bot = Bot([Agent("deploys", instructions="You look after deploys.", tools=[deploy_status])])
