package dev.fermata.stress;

/** Whose thread a loop runs on. */
enum Hosting {
    OWN_THREAD,
    HOSTED
}
