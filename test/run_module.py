#!/usr/bin/env python3
"""run_module.py NAME...
Runs unittest modules from the working folder. Also fails if they hold no test, or on a skip that is
not expected here."""
import os
import sys
import unittest

from scenario import skips

sys.path[0] = os.getcwd()
result = unittest.main(module=None, exit=False).result
expected = [skips.announce(test.id(), reason) for test, reason in result.skipped]
sys.exit(not (result.wasSuccessful() and (result.testsRun or result.skipped) and all(expected)))
