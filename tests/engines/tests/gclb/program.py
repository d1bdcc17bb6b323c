"""Makes a map through gclb's generated SDK, and invalidates its cache."""

import sys

sys.path.insert(0, "sdk")

import pulumi_gclb as gclb
from pulumi import automation


def program():
    front = gclb.UrlMap("front", name="front", default_service="web")
    front.invalidate_cache(path="/assets/*")


stack = automation.select_stack("test", project_name="test", program=program)
stack.preview()
stack.up()
