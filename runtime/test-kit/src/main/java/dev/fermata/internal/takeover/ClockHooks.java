package dev.fermata.internal.takeover;

import java.util.List;

/** All of {@code java.time} reads the system's clock in these methods, whoever holds the {@code Clock}. */
final class ClockHooks {
    private ClockHooks() {}

    static void addTo(List<EntryHook> hooks) {
        hooks.add(new EntryHook("java/time/Clock", "currentInstant()", (takeover, values) -> takeover.instant()));
        for (String clock : List.of("SystemClock", "SystemInstantSource")) {
            hooks.add(new EntryHook(
                    "java/time/Clock$" + clock,
                    "millis()",
                    (takeover, values) -> takeover.instant().toEpochMilli()));
        }
    }
}
