"""The module measures its own cost, whatever the counter reads. Under qemu-aarch64 it reads so much
that the ticks have their top bit set, as on a server that has run for over a year."""
import struct

from driven import DrivenTest, driver

COSTS_CALLS_OFFSET = 264  # in struct rec_header


class Calibration(DrivenTest):
    def test_runs_at_the_start(self) -> None:
        self.succeed(self.profiled(driver("sizes")))
        [recording] = self.output.glob("*.rec")
        [calls] = struct.unpack_from("<Q", recording.read_bytes(), COSTS_CALLS_OFFSET)
        self.assertIn(calls, range(16, 1 << 20, 16))  # whole batches
