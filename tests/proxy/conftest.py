from tests.proxy.rig import *  # noqa: F403
