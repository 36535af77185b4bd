"""Someone at the desktop, whom background input must leave alone."""

import contextlib
import itertools
import threading

import Xlib.display
import Xlib.error
from Xlib import XK, X
from Xlib.ext import xtest
from Xlib.protocol.event import ClientMessage

from harness.plain_app import PlainApp
from harness.waiting import repeating, wait_until

PHRASE = "the quick brown fox "


def typing_and_pointing(type_text, move, start, text, interval):
    """Types and moves the pointer, over and over, for as long as the block runs."""
    steps = enumerate(itertools.cycle(text))

    def work():
        step, character = next(steps)
        type_text(character)
        move(start[0] - step % 40, start[1] - step % 25)

    return repeating(work, interval)


class Person:
    """Has a focused window over the whole screen, or over `rect`, and the real devices.

    `window` is that PlainApp, and `typed` all that the person has typed.
    """

    COLOUR = 0x8040C0

    def __init__(self, desktop, rect=None):
        self.desktop = desktop
        self.typed = ""
        self._x = Xlib.display.Display(desktop.display)
        self._root = self._x.screen().root
        self._lock = threading.RLock()
        screen = self._root.get_geometry()
        rect = rect or (0, 0, screen.width, screen.height)
        self.window = PlainApp(desktop, "Notes", app="Person", rect=rect, colour=self.COLOUR)
        x, y, width, height = self.window.bounds()
        self.move(x + width * 3 // 4, y + height * 3 // 4)
        self.take_seat()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.leave()

    def leave(self):
        self.window.quit()
        self._x.close()

    def pick(self, window_id):
        """Raises and focuses a window, as from a taskbar."""
        window = self._x.create_resource_object("window", window_id)
        managed = self._property("_NET_SUPPORTING_WM_CHECK")

        def is_seated():
            if managed:
                kind, data = self._x.get_atom("_NET_ACTIVE_WINDOW"), (32, [2, 0, 0, 0, 0])
                self._root.send_event(
                    ClientMessage(window=window, client_type=kind, data=data),
                    event_mask=X.SubstructureRedirectMask | X.SubstructureNotifyMask,
                )
            else:
                window.configure(stack_mode=X.Above)
                window.set_input_focus(X.RevertToParent, X.CurrentTime)
            on_top = self.stacking()[-1:] == self._property("_NET_ACTIVE_WINDOW")[:1] == [window.id]
            # GTK passes the focus on to a child of its window.
            focus = self.focus()
            focused = focus > X.PointerRoot and self._frame(focus) == self._frame(window.id)
            return focused and (on_top or not managed)

        wait_until(is_seated, "the window to be in front")

    def take_seat(self):
        """Picks the person's own window; assert_undisturbed() counts from here."""
        self.pick(self.window.id)
        self._pointer = self.pointer()
        self._stacking = self.stacking()
        self.window.clear()
        self.typed = ""

    def pointer(self):
        with self._lock:
            reply = self._root.query_pointer()
        return reply.root_x, reply.root_y

    def modifiers(self):
        """The state mask of the real keyboard and pointer."""
        with self._lock:
            return self._root.query_pointer().mask

    def focus(self):
        with self._lock:
            focus = self._x.get_input_focus().focus
        return getattr(focus, "id", focus)

    def stacking(self):
        """The managed windows, bottom first."""
        # By the server's own order, since xfwm4's _NET_CLIENT_LIST_STACKING goes stale.
        with self._lock:
            frames = {self._frame(window): window for window in self._property("_NET_CLIENT_LIST")}
            return [frames[w.id] for w in self._root.query_tree().children if w.id in frames]

    def text(self):
        """What the person's window has received."""
        return self.window.text()

    def disturbances(self):
        """What differs since take_seat(). The focus counts even if it came back."""
        now = self.stacking()
        kept = [window for window in now if window in self._stacking]
        focus_lost = any(not event.sent for event in self.window.events("focus_out"))
        checks = {
            "pointer": self.pointer() != self._pointer,
            "focus": focus_lost or self.focus() != self.window.id,
            "stacking": kept != [window for window in self._stacking if window in now]
            or now[-1:] not in ([], [self.window.id]),
            "text": self.text() != self.typed,
            "clicks": bool(self.window.clicks()),
        }
        return {name for name, disturbed in checks.items() if disturbed}

    def assert_has_focus(self):
        wait_until(lambda: self.focus() == self.window.id, "the person's focus")

    def assert_undisturbed(self):
        assert not (found := self.disturbances()), f"the person was disturbed: {sorted(found)}"

    def assert_seat_given_back(self):
        """As assert_undisturbed(), but the focus may have been away. Counts anew from here."""
        found = self.disturbances() - {"focus"} | (
            {"focus"} if self.focus() != self.window.id else set()
        )
        assert not found, f"the person's seat was not given back: {sorted(found)}"
        self.take_seat()

    @contextlib.contextmanager
    def expecting_no_gap_in_the_focus(self):
        """A window manager answers a gap by taking the focus, but only if it looks in time."""
        with contextlib.closing(Xlib.display.Display(self.desktop.display)) as x:
            x.screen().root.change_attributes(event_mask=X.FocusChangeMask)
            x.sync()
            yield
            x.sync()
            events = [x.next_event() for _ in range(x.pending_events())]
        gaps = [event for event in events if event.type == X.FocusIn]
        assert not gaps, "for a moment no window had the focus"

    def move(self, x, y):
        self._fake(X.MotionNotify, x=x, y=y)
        self._pointer = (x, y)

    def right_click(self):
        self._fake(X.ButtonPress, 3)
        self._fake(X.ButtonRelease, 3)

    def click(self):
        """Returns once the window manager, which holds a click back, has passed it on."""
        self._fake(X.ButtonPress, 1)
        self._fake(X.ButtonRelease, 1)
        wait_until(self.has_devices, "the click to be passed on")

    def has_devices(self):
        """Whether no app has grabbed the real pointer or keyboard. Asking disturbs nobody."""
        with self._lock:
            # A grab on a window that is not shown always fails, and the way it fails tells.
            unshown = self._root.create_window(0, 0, 1, 1, 0, 0, X.InputOnly)
            modes = X.GrabModeAsync, X.GrabModeAsync
            answers = {
                unshown.grab_pointer(False, 0, *modes, X.NONE, X.NONE, X.CurrentTime),
                unshown.grab_keyboard(False, *modes, X.CurrentTime),
            }
            unshown.destroy()
        return answers == {X.GrabNotViewable}

    def sees(self, x, y):
        """The colour at a point of the screen."""
        with self._lock:
            pixel = self._root.get_image(int(x), int(y), 1, 1, X.ZPixmap, 0xFFFFFF).data
        return int.from_bytes(pixel[:3], "little")

    def press(self, keysym):
        """Takes a keysym's name, such as "Control_L"."""
        self._fake(X.KeyPress, self._key(XK.string_to_keysym(keysym))[0])

    def release(self, keysym):
        self._fake(X.KeyRelease, self._key(XK.string_to_keysym(keysym))[0])

    def tap(self, keysym):
        self.press(keysym)
        self.release(keysym)

    def type(self, text):
        """Latin-1 text that the layout has on its first two levels."""
        for character in text:
            keycode, level = self._key(XK.XK_Return if character == "\n" else ord(character))
            keys = [self._key(XK.XK_Shift_L)[0]] * level + [keycode]
            with self._lock:
                # In one flush, so that a busy machine cannot make a key repeat.
                for key in keys:
                    xtest.fake_input(self._x, X.KeyPress, key)
                for key in reversed(keys):
                    xtest.fake_input(self._x, X.KeyRelease, key)
                self._x.sync()
            self.typed += character

    def working(self, text=PHRASE, interval=0.02):
        return typing_and_pointing(self.type, self.move, self.pointer(), text, interval)

    def _frame(self, window_id):
        window = self._x.create_resource_object("window", window_id)
        try:
            while (parent := window.query_tree().parent) != self._root:
                window = parent
        except Xlib.error.BadWindow:
            return None
        return window.id

    def _key(self, keysym):
        with self._lock:
            self._x.sync()
            while self._x.pending_events():
                if (event := self._x.next_event()).type == X.MappingNotify:
                    self._x.refresh_keyboard_mapping(event)
            return next(key for key in self._x.keysym_to_keycodes(keysym) if key[1] < 2)

    def _fake(self, kind, detail=0, **place):
        with self._lock:
            xtest.fake_input(self._x, kind, detail, **place)
            self._x.sync()

    def _property(self, name):
        with self._lock:
            found = self._root.get_full_property(self._x.get_atom(name), X.AnyPropertyType)
        return list(found.value) if found else []
