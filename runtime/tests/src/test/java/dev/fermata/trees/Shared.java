package dev.fermata.trees;

/** What the tasks of a run compete for. */
record Shared(Permits lock, Permits pair, Items items) {
    Shared(Ledger ledger) {
        this(Permits.ofLock(ledger), Permits.ofSemaphore(ledger, 2), new Items(ledger));
    }
}
