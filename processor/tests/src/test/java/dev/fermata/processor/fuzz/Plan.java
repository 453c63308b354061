package dev.fermata.processor.fuzz;

/** What the awaits of one run do. The chosen one, counted from zero as they are reached, meets the fate. */
public record Plan(boolean othersSuspend, int chosen, Fate fate) {
    static final Plan NONE_SUSPEND = new Plan(false, -1, Fate.FINISHES_AT_ONCE);
    static final Plan ALL_SUSPEND = new Plan(true, -1, Fate.SUSPENDS);

    public enum Fate {
        FINISHES_AT_ONCE,
        SUSPENDS,
        FAILS_AT_ONCE,
        FAILS_AFTER_SUSPENDING,
        IS_CANCELLED
    }

    Fate fateOf(int await) {
        if (await == chosen) {
            return fate;
        }
        return othersSuspend ? Fate.SUSPENDS : Fate.FINISHES_AT_ONCE;
    }
}
