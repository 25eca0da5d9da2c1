from tests.hosting.conftest import migrated_once, new_site, vendor

__all__ = ["migrated_once", "new_site", "vendor"]
