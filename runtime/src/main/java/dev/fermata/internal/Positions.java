package dev.fermata.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** For each class of machine, the source positions of the states that have been asked for. */
final class Positions extends ClassValue<Map<Short, StackTraceElement>> {
    static final Positions KNOWN = new Positions();

    private Positions() {}

    @Override
    protected Map<Short, StackTraceElement> computeValue(Class<?> machine) {
        return new ConcurrentHashMap<>();
    }
}
