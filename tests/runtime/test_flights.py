import numpy as np
import pytest

from cleansheet.runtime import flights


@pytest.mark.parametrize("bend", [(0.0, 10.0, 30.0), (300.0, 50.0, 0.0)])
def test_a_misread_bend_does_not_run_away(bend):
    flight = flights.Flight.new()
    flights.trace(flight, 0.0, ((0.0, 5.0, 10.0), (0.0, 1.0, 2.0), (0.0, 0.0, 0.0)), bend)
    assert flight.count > 30 and np.abs(flight.path[: flight.count]).max() < 300.0
