//! Zip, ship and start module binaries, and call them.
