package dev.fermata.trees;

/** A value that must reach the user's code or be discarded, exactly once. */
final class Token implements AutoCloseable {
    private final Ledger ledger;
    private int ends;
    private boolean received;

    Token(Ledger ledger) {
        this.ledger = ledger;
        ledger.checkAtEnd(() -> ends > 0, "a value was neither received nor discarded");
    }

    void receive() {
        received = true;
        close();
    }

    boolean wasReceived() {
        return received;
    }

    /** Discards it. */
    @Override
    public void close() {
        ledger.checkOnLoopThread("a value's receiver or onDiscard");
        ledger.check(++ends == 1, "a value was received or discarded twice");
    }
}
