"""How the tests are run. Their fixtures are in `fixtures`."""

import gc
import os

import pytest

PLATFORMS = ("SLACK_", "LINEAR_", "WHATSAPP_")
OUTSIDE = ("CHECKBACK_", *PLATFORMS, "ANTHROPIC_", "OPENAI_", "AWS_", "GOOGLE_", "AZURE_")
for name in list(os.environ):
    if name.startswith(OUTSIDE) or name.upper().endswith(("_API_KEY", "_PROXY")):
        del os.environ[name]
# Or each of the processes that tests start would compile the whole source.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_xdist_auto_num_workers():
    return os.cpu_count() + 1  # while a test waits for a lease, another has the core


def pytest_collectstart(collector):
    """Only workers collect, so the process that starts them does not import the fixtures."""
    gc.disable()  # until the imports are done
    collector.config.pluginmanager.import_plugin("tests.fixtures")


def pytest_collection_modifyitems(items):
    """Tests that wait go to the first worker, the fault runs first. Others keep the cores busy."""

    def rank(item):
        waits = {"processes", "browser"}.intersection(item.fixturenames)
        return not item.nodeid.startswith("tests/system/faults/"), not waits

    items.sort(key=rank)


def pytest_collection_finish():
    gc.freeze()  # or every full collection walks all that was imported
    gc.set_threshold(20_000)
    gc.enable()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_a_skip_under_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_a_skip_under_ci((yield))


def fail_a_skip_under_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Under CI a skip fails: {report.longrepr}"
    return report
