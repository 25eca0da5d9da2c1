from django.urls import include, path

from examsim.progress._planner import views as plan
from examsim.progress.views import exams, history, practice, review

_exam = [
    path("", exams.exam_page, name="exam"),
    path("date/", exams.set_exam_date, name="exam_date"),
    path("today/", plan.today, name="today"),
    path("plan.ics", plan.calendar, name="plan_calendar"),
    path("reset/", exams.reset, name="reset_study"),
    path("practice/", practice.choose, name="choose_practice"),
    path("practice/start/", practice.start_practice, name="start_practice"),
    path("due/start/", practice.start_review, name="start_review"),
]
_attempt = [
    path("review/", review.review_page, name="review"),
    path("practice/", practice.practice, name="practice"),
    path("practice/finish/", practice.finish, name="finish_practice"),
    path("<int:position>/answer/", practice.answer, name="answer"),
    path("<int:position>/skip/", practice._skip, name="skip"),
    path("<int:position>/bookmark/", review.bookmark, name="bookmark"),
    path("<int:position>/family/", review._family, name="family"),
    path("<int:position>/note/", review.note, name="note"),
    path("<int:position>/report/", review.report, name="report"),
]
urlpatterns = [
    path("attempts/<uuid:attempt_id>/", include(_attempt)),
    path("exams/<slug:slug>/", include(_exam)),
    path("", include("examsim.progress._teaching.urls")),
    path("history/", history.history, name="history"),
    path("history.csv", history.history_csv, name="history_csv"),
    path("reports/", history.reports, name="own_reports"),
]
