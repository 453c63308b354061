package dev.fermata.processor.check;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * The locks at one point of a body. Where paths meet, one that has released a lock wins over one that holds it, so that
 * {@code if (locked) lock.unlock()} raises no false alarm.
 *
 * @param locks true for each lock that is held, and false for each that has been released
 */
record LockState(boolean isReachable, Map<String, Boolean> locks) {
    static final LockState START = new LockState(true, Map.of());
    static final LockState UNREACHABLE = new LockState(false, Map.of());

    Optional<String> anyHeld() {
        return locks.keySet().stream().filter(this::holds).sorted().findFirst();
    }

    boolean holds(String lock) {
        return locks.getOrDefault(lock, false);
    }

    boolean knows(String lock) {
        return locks.containsKey(lock);
    }

    LockState take(String lock) {
        Map<String, Boolean> next = new HashMap<>(locks);
        next.put(lock, true);
        return isReachable ? new LockState(true, next) : this;
    }

    /** A lock that wasn't taken under this name may be any of those that were. */
    LockState release(String lock) {
        Map<String, Boolean> next = new HashMap<>(locks);
        if (!knows(lock)) {
            next.replaceAll((other, held) -> false);
        }
        next.put(lock, false);
        return isReachable ? new LockState(true, next) : this;
    }

    LockState join(LockState other) {
        Map<String, Boolean> next = new HashMap<>(locks);
        other.locks.forEach((lock, held) -> next.merge(lock, held, Boolean::logicalAnd));
        return new LockState(isReachable || other.isReachable, next);
    }
}
