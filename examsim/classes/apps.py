from django.apps import AppConfig
from django.db.models.signals import pre_delete


class ClassesConfig(AppConfig):
    name = "examsim.classes"

    def ready(self) -> None:
        from examsim.accounts._closing import account_closing
        from examsim.accounts.models import User
        from examsim.classes._housekeeping import leaving

        account_closing.connect(leaving.on_account_closing)
        pre_delete.connect(leaving.on_account_deleted, User)
