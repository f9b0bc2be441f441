//! Independent references that check the answers of `samehit` against its promises.
