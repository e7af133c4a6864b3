"""From a run to its result. Everything here is a pure function of the snapshot."""
