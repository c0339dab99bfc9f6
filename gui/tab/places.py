"""A tab's playhead and zoom, as a document saves them."""

from engine.document.snapshot import TabPlace
from engine.playback.stored import StoredModel
from gui.tab.learner_tab import LearnerTab


def place_of(tab: LearnerTab) -> TabPlace:
    player, picture, canvas = tab.player, tab.player.picture, tab.canvas
    playhead, steps_per_epoch, model = player.goal, player.goal_epoch, None
    # Until the run has caught up with the playhead, the picture is not of the model there.
    caught_up = player.up_to_date and not (player.frame and player.frame.early)
    if picture and picture.job == player.job and (caught_up or player.playing):
        model = picture.step.model
        if player.playing:
            playhead, steps_per_epoch = picture.position, 0
    if player.stored and (model is None or (picture and picture.shows_stored)):
        model = player.stored
    equal_scales = bool(canvas.box.state["aspectLocked"])
    return TabPlace(player.job, playhead, steps_per_epoch, player.unit, canvas.shown, equal_scales, model)


def go_to_place(tab: LearnerTab, place: TabPlace) -> None:
    place, canvas = place.suited_to(tab.context.job), tab.canvas
    tab.context.change_view(selected=None, why=None)
    tab.progress.chart.earlier_run = None  # it would be a run from another document
    if place.viewport:
        canvas.box.setAspectLocked(place.equal_scales)
        dataset = tab.context.dataset
        canvas.set_range(dataset.projection.with_room_to_spread(dataset, place.viewport))
    else:
        canvas.fit()
    tab.player.set_unit(place.unit)
    stored = place.model if isinstance(place.model, StoredModel) else None
    tab.player.resume(place.playhead, place.steps_per_epoch, stored)


def leave_stored_model_for_why(tab: LearnerTab) -> None:
    """The answer to "Why?" belongs to the recomputed run, so it never lies over a stored model."""

    def leave_if_asked_why() -> None:
        if tab.canvas.why_place:
            tab.player.leave_stored()

    tab.canvas.asked.connect(leave_if_asked_why)
