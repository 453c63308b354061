package dev.fermata.internal.io;

import java.util.ArrayList;
import java.util.List;

/** Where in the stream the bytes of an {@link InputBuffer} were, so that reads can be put back in any order. */
final class StreamOffsets {
    /** Bytes that were next to each other in the stream. */
    record Run(long offset, int length) {}

    /** What has been put back, in the stream's order. It comes before all other bytes. */
    private final List<Run> returned = new ArrayList<>(0);

    /** The offset of the first byte that no read has taken. */
    private long fresh;

    /** Returns the places of the next bytes. */
    List<Run> take(int count) {
        if (returned.isEmpty()) {
            return List.of(takeFresh(count));
        }
        List<Run> taken = new ArrayList<>();
        for (int left = count; left > 0; ) {
            Run run = returned.isEmpty() ? takeFresh(left) : returned.remove(0);
            if (run.length > left) {
                returned.add(0, new Run(run.offset + left, run.length - left));
                run = new Run(run.offset, left);
            }
            taken.add(run);
            left -= run.length;
        }
        return taken;
    }

    private Run takeFresh(int count) {
        fresh += count;
        return new Run(fresh - count, count);
    }

    /** Returns how many of the input's bytes come before the run. */
    int putBack(Run run) {
        int index = 0;
        int before = 0;
        while (index < returned.size() && returned.get(index).offset < run.offset) {
            before += returned.get(index++).length;
        }
        returned.add(index, run);
        return before;
    }
}
