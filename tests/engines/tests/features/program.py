"""Uses the showcase provider through its generated SDK, and prints the outputs as JSON.

The Automation API serves the program to the real CLI, so no language host is needed.
"""

import json
import sys

sys.path.insert(0, "sdk")

import pulumi
import pulumi_showcase as showcase
from pulumi import automation


def program():
    west = showcase.Provider(
        "west",
        region="west",
        retries=5,
        note='{"looks": "like JSON"}',
        tags={"team": "web"},
        proxy=showcase.LoginArgs(user="me", password="proxy-s3cr3t"),
    )
    in_west = pulumi.ResourceOptions(provider=west)
    settings = showcase.get_settings_output(opts=pulumi.InvokeOptions(provider=west))
    bucket = showcase.Bucket(
        "b",
        name=pulumi.Output.secret("name-s3cr3t"),
        rules=[showcase.RuleArgs(prefix="tmp/")],
        opts=in_west,
    )
    site = showcase.Site(
        "site",
        domain=bucket.revision.apply(lambda revision: f"r{revision}"),
        code=pulumi.Output.secret("code-s3cr3t"),
        opts=in_west,
    )
    plain = showcase.Bucket("plain", name=showcase.slug(title="Plain Name"))

    pulumi.export("settings", [settings.retries, settings.note, settings.tags])
    pulumi.export("flushed", plain.flush(prefix="/images").address)
    pulumi.export("flushedSecret", bucket.flush().address)
    pulumi.export("link", site.link(page="about").url)
    pulumi.export("region", west.whoami().region)


stack = automation.select_stack("test", project_name="test", program=program)
stack.preview()
with open("api/journal") as journal:
    assert "flush" not in journal.read(), "a method ran in a preview"
outputs = stack.up().outputs
print(
    json.dumps(
        {
            name: {"value": out.value, "secret": out.secret}
            for name, out in outputs.items()
        }
    )
)
