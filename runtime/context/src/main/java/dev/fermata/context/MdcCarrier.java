package dev.fermata.context;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** SLF4J's MDC. It copies the map both ways, so tasks can share a captured one. */
final class MdcCarrier {
    private MdcCarrier() {}

    static @Nullable Object capture() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        return entries == null || entries.isEmpty() ? null : entries;
    }

    @SuppressWarnings("unchecked") // It came from capture().
    static void install(@Nullable Object entries) {
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap((Map<String, String>) entries);
        }
    }
}
