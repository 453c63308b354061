package dev.fermata.demo.raft;

import dev.fermata.Coroutine;

/** Keeps a node's state through a crash. */
interface Disk {
    State read();

    /** A crash before this returns leaves either the old state or the new one. */
    Coroutine<Void> write(State state);
}
