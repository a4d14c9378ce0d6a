"""An object store in memory, on which a test lets each run make one request at a time.

As on S3, an object appears whole, a folder is only a prefix, and is deleted object by object.
"""

import threading
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

from pulib.errors import PulibError
from pulib.storage.location import Entry, Location

KILLED = -9


class Killed(BaseException):
    pass


class Bucket:
    def __init__(self):
        self.objects, self.now, self.requests = {}, 1, []

    def __truediv__(self, name):
        return Object(self, f"mock://bucket/{name}")

    def request(self, kind, uri):
        if isinstance(run := threading.current_thread(), Run):
            run.wait_for_turn()
        self.requests.append((kind, uri))

    def below(self, uri):
        return sorted(key for key in self.objects if key.startswith(uri.rstrip("/") + "/"))


class Object(Location):
    """Its `session` is the bucket."""

    can_rename = False

    def _entry(self, uri):
        if uri in self.session.objects:
            content, modified = self.session.objects[uri]
            return Entry(uri, False, len(content), modified)
        return Entry(uri.rstrip("/"), True, 0, 0) if self.session.below(uri) else None

    def entry(self):
        self.session.request("HEAD", self.uri)
        return self._entry(self.uri)

    def children(self):
        self.session.request("LIST", self.uri)
        if not self._entry(self.uri):
            raise FileNotFoundError(self.uri)
        names = {self.relative(key).partition("/")[0] for key in self.session.below(self.uri)}
        return sorted(self._entry((self / name).uri) for name in names)

    def read_bytes(self):
        self.session.request("GET", self.uri)
        if self.uri not in self.session.objects:
            raise FileNotFoundError(self.uri)
        return self.session.objects[self.uri][0]

    def write_bytes(self, data):
        self.session.request("PUT", self.uri)
        self.session.objects[self.uri] = (data, self.session.now)

    def delete(self):
        self.session.request("LIST", self.uri)
        for key in [self.uri] if self.uri in self.session.objects else self.session.below(self.uri):
            self.session.request("DELETE", key)
            self.session.objects.pop(key, None)

    def move_to(self, target):
        if target.exists() or not self.exists():
            return False
        target.write_bytes(self.read_bytes())
        self.delete()
        return True

    def read_range(self, start, count):
        return self.read_bytes()[start : start + count]

    def resolved(self):
        return self.uri

    def make_folder(self):
        pass

    def reading(self, only=None):
        return nullcontext()

    @contextmanager
    def writing(self):
        with TemporaryDirectory() as folder:
            yield Path(folder, "object")
            self.write_bytes(Path(folder, "object").read_bytes())


class Run(threading.Thread):
    """`work`, held before its first request."""

    def __init__(self, work):
        super().__init__(daemon=True)
        self.work, self.status, self.fault, self.allowed = work, None, None, 0
        self._go, self._held = threading.Semaphore(0), threading.Semaphore(0)
        self.start()
        self._held.acquire()

    def run(self):
        try:
            self.work()
            self.status = 0
        except PulibError as error:
            self.status = error.exit_status
        except Killed:
            self.status = KILLED
        except BaseException as error:
            self.status = error
        self._held.release()

    def wait_for_turn(self):
        if not self.allowed:
            self._held.release()
            self._go.acquire()
        self.allowed -= 1
        if self.fault:
            self.fault()

    def advance(self, requests):
        """Whether it still runs after that many."""
        if requests and self.status is None:
            self.allowed = requests
            self._go.release()
            self._held.acquire()
        return self.status is None

    def finish(self, fault=None):
        """Its exit status. `fault` is called before each request that it has left."""
        self.fault = fault
        assert not self.advance(100_000)
        return self.status

    def kill(self):
        def die():
            raise Killed

        return self.finish(die)
