from django import forms

from examsim.classes._fields import Tokens


class LateAnswersForm(forms.Form):
    students = Tokens(error_messages={"required": "Tick at least one student."})
    ruling = forms.ChoiceField(choices=[("accept", "Accept"), ("decline", "Decline")])
    reason = forms.CharField(
        max_length=1000,
        required=False,
        widget=forms.Textarea,
        help_text="It is logged, and the students will read it.",
    )
