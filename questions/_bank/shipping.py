"""Sync the exams that ship with examsim into the database.

A change in a fixture reaches its row unless an instructor has changed or deleted that row.
"""

import hashlib
import json
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.exceptions import ImproperlyConfigured
from django.db import models, transaction

from questions import formats
from questions._bank import editing
from questions._bank.revisions import content_of, digest_of
from questions._content import glossary
from questions._content.records import QuestionRecord
from questions.models import Domain, Exam, Question, Shipped

BLUEPRINT = "exam.toml"
# Sites store a digest of these. What later releases add is in it only where it is used.
_FOLLOWED = (*("id", "number", "status", "kind", "stem", "explanation", "source", "keep_order"),)


@transaction.atomic
def sync(root: Path) -> None:
    """`root` holds a folder for each exam, named by its slug."""
    changed = []
    for folder in sorted(path.parent for path in root.glob(f"*/{BLUEPRINT}")):
        memory = _load_memory(f"{folder.name}/files")
        digest = _folder_digest(folder)
        if memory.state != digest:
            changed.append(folder)
            memory.state = digest
            memory.save()
    # Every exam first, since one may name another as its successor.
    blueprints = {folder: read_blueprint(folder) for folder in changed}
    for folder, blueprint in blueprints.items():
        fields = {k: v for k, v in blueprint.items() if k not in ("domains", "successor")}
        _sync_row(f"{folder.name}/exam", Exam, fields, slug=folder.name)
    for folder, blueprint in blueprints.items():
        if exam := _exam(folder.name):
            _sync_exam(exam, folder, blueprint)


def read_blueprint(folder: Path) -> dict[str, Any]:
    """The values of `exam.toml` as the models hold them."""
    blueprint = tomllib.loads((folder / BLUEPRINT).read_text(encoding="utf-8"))
    blueprint["aliases"] = "\n".join(blueprint.get("aliases", []))
    blueprint["glossary"] = "\n".join(blueprint.get("glossary", []))
    if fault := glossary.fault_in(blueprint["glossary"]):
        raise ValueError(fault.removesuffix("."))
    for domain in blueprint.setdefault("domains", []):
        domain["objectives"] = "\n".join(domain.get("objectives", []))
    return blueprint


def _folder_digest(folder: Path) -> str:
    """Of every file in it, pictures included."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return digest_of(
        {str(p.relative_to(folder)): hashlib.sha256(p.read_bytes()).hexdigest() for p in files}
    )


def _load_memory(name: str) -> Shipped:
    return Shipped.objects.filter(name=name).first() or Shipped(name=name, state={})


def _exam(slug: str) -> Exam | None:
    return Exam.objects.filter(pk=_load_memory(f"{slug}/exam").row_id or 0).first()


def _sync_exam(exam: Exam, folder: Path, blueprint: dict[str, Any]) -> None:
    if successor := _exam(blueprint.get("successor", "")):
        _sync_row(f"{folder.name}/successor", Exam, {"successor_id": successor.pk}, pk=exam.pk)
    domains = {}
    for fields in blueprint["domains"]:
        name = fields["name"]
        domains[name] = _sync_row(
            f"{folder.name}/domain/{name}", Domain, fields, exam=exam, name=name
        )
    records = []
    for path in sorted(folder.glob("*.md")):
        bank = _read(path)
        editing.store_images(bank.images.values())
        records += bank.questions
    _sync_questions(exam, f"{folder.name}/question/", records, domains)


def _read(path: Path) -> formats.Bank:
    try:
        bank = formats.read(path.read_bytes(), path.name, folder=path.parent)
    except formats.UnreadableFile as error:
        raise ImproperlyConfigured(f"{path}: {error}") from error
    for record in bank.questions:
        if not record.id:
            raise ImproperlyConfigured(f"{path}:{record.line}: a shipped question needs an id.")
    return bank


def _sync_row(key: str, model: type[models.Model], fields: dict[str, Any], **identity: Any) -> Any:
    """Merge field by field. Returns the row, or None if it has been deleted."""
    memory = _load_memory(key)
    rows = model._default_manager
    if memory.row_id is None:
        row, made = rows.get_or_create(**identity, defaults=fields)
    elif found := rows.filter(pk=memory.row_id).first():
        row, made = found, False
    else:
        return None
    if not made:
        blank = model()
        for name in fields.keys() | memory.state.keys():
            last = memory.state.get(name, _plain(getattr(blank, name)))
            if _plain(getattr(row, name)) == last:
                setattr(row, name, fields.get(name, getattr(blank, name)))
        row.save()
    memory.row_id, memory.state = row.pk, _plain(fields)
    memory.save()
    return row


def _plain(value: Any) -> Any:
    """As JSON would return it. The admin's text boxes turn line ends into CRLF."""
    return json.loads(json.dumps(value, default=str).replace("\\r\\n", "\\n"))


def _sync_questions(
    exam: Exam, prefix: str, records: list[QuestionRecord], domains: dict[str, Domain | None]
) -> None:
    memories = Shipped.objects.filter(name__startswith=prefix).in_bulk(field_name="name")
    questions = exam.questions.all().whole().in_bulk()
    taken = {question.uid for question in questions.values()}
    new = []
    for shipped in records:
        # An instructor may have renamed or deleted the domain.
        domain = domains.get(shipped.domain)
        record = replace(shipped, domain=domain.name if domain else "")
        state = _question_state(record, domain.pk if domain else None)
        memory = memories.pop(prefix + record.id, None)
        if memory is None and record.id not in taken:
            new.append((record, state))
        elif (
            memory
            and memory.state != state
            and (question := _question_if_unedited(questions, memory))
        ):
            _apply(question, record, memory, state)
    for memory in memories.values():
        if question := _question_if_unedited(questions, memory):
            withdrawn = replace(question.as_record(), status="retired")
            _apply(question, withdrawn, memory, _question_state(withdrawn, question.domain_id))
    added = editing.add_questions(exam, [record for record, _ in new])
    Shipped.objects.bulk_create(
        Shipped(name=prefix + record.id, row_id=question.pk, state=state)
        for question, (record, state) in zip(added, new, strict=True)
    )


def _question_state(record: QuestionRecord, domain_id: int | None) -> str:
    fields = {name: getattr(record, name) for name in _FOLLOWED} | {
        "options": content_of(record)["options"],
        "domain": str(domain_id),
        "tags": sorted(record.tags),
    }
    return digest_of({name: value for name, value in fields.items() if value} | record.additions())


def _question_if_unedited(questions: dict[int, Question], memory: Shipped) -> Question | None:
    question = questions.get(memory.row_id or 0)
    if question and _question_state(question.as_record(), question.domain_id) == memory.state:
        return question
    return None


def _apply(question: Question, record: QuestionRecord, memory: Shipped, state: str) -> None:
    editing.update_question(question, record)
    memory.state = state
    memory.save()
