from django import forms

from examsim.classes._fields import SHUFFLED


class UndoForm(forms.Form):
    reason = forms.CharField(
        max_length=1000, widget=forms.Textarea, help_text=f"The students will read this. {SHUFFLED}"
    )
