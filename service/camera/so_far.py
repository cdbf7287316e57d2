"""The round whose cards are on the table: how far it has been counted, and how surely."""

from blitzcam.game.cards import BLITZ_PILE_SIZE
from blitzcam.game.estimates import PARTS, Estimate, Part
from blitzcam.game.provisional import as_told
from blitzcam.game.slid_answers import Counted
from blitzcam.service.camera.playback import EndedRound, Playback
from blitzcam.service.storage.saved import SavedRound
from blitzcam.vision.rounds.estimating import estimates_of
from blitzcam.vision.rounds.results import FollowedRound
from blitzcam.vision.rounds.shown_rounds import is_played, is_well_known
from blitzcam.vision.tracking.events import Millimetres


def is_after_the_play(playback: Playback) -> bool:
    return playback.setting.is_live and playback.under_way and playback.shown.step not in ("deal", "play")


def blitz_piles_of(playback: Playback, followed: FollowedRound) -> dict[str, int]:
    """A player may have left in mid-round."""
    dealt = {member.id: member.blitz_pile for member in playback.setting.members}
    return {score.name: dealt.get(score.name, BLITZ_PILE_SIZE) for score in followed.players}


def estimates_so_far(playback: Playback, followed: FollowedRound) -> dict[str, dict[Part, Estimate]]:
    estimates = estimates_of(followed, blitz_piles_of(playback, followed), {"blitz_left": playback.typed_left})
    for (player, part), told in playback.told.items():
        estimates[player][part] = as_told(estimates[player][part], told)
    return estimates


def as_followed(playback: Playback) -> list[Counted]:
    if not is_after_the_play(playback):
        return []
    followed, showing, typed_centre = playback.so_far, playback.shown.showing, playback.typed_centre
    estimates, is_sorted = (
        estimates_so_far(playback, followed),
        playback.shown.is_sorting_over(followed) and not showing.has_begun,
    )
    return [
        Counted(
            each.name,
            estimates[each.name],
            typed_centre.get(each.name, each.centre),
            playback.typed_left.get(each.name, each.blitz_left),
            is_sorted,
            showing.was_taken_away(each.name)
            if showing.has_begun
            else is_well_known(estimates[each.name]["centre"], followed),
            [] if showing.has_begun else _stack_sites(each.name, followed),
            has_no_stack=playback.shown.step == "blitz" and is_played(followed),
        )
        for each in followed.players
    ]


def as_saved(saved: SavedRound, ended: EndedRound) -> list[Counted]:
    """Stacks that were slid out may still lie there, and must neither confirm themselves nor pass for Blitz Piles."""
    return [
        Counted(
            player,
            own,
            saved.scores[player].centre,
            saved.scores[player].blitz_left,
            is_sorted=not ended.showing,
            is_centre_known=ended.showing.was_taken_away(player)
            if ended.showing
            else is_well_known(own["centre"], ended.followed),
            stack_sites_mm=_stack_sites(player, ended.followed),
        )
        for player, own in saved.estimates.items()
        if len(own) == len(PARTS) and saved.scores[player].typed_points is None
    ]


def _stack_sites(player: str, followed: FollowedRound) -> list[Millimetres]:
    return [spot.at for spot in followed.spots if spot.kind == "stack" and spot.player == player]
