//! The scenes of the worked examples.
