"""The Training tab."""

from ...state.view import View


class Training(View):
    pass
