from django.core.management.base import BaseCommand


class SiteCommand(BaseCommand):
    """Django's options for developers still work, but would be most of each command's help."""

    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--skip-checks",
        "--verbosity",
        "--version",
    }
