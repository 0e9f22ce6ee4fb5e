//! Joins vessels, and takes parts and tanks out of the network.
