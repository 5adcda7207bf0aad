"""Let ParaView 5.11 load Python plugins on Python 3.11, as Debian 12 pairs them.

That ParaView imports `inspect.getargspec`, which Python has dropped, before a plugin's first line.
Python runs this file at start-up when its folder is on PYTHONPATH.
"""

import inspect

vars(inspect).setdefault("getargspec", inspect.getfullargspec)
