package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fibers that have not ended, oldest first. One that ends leaves a gap, and gaps are closed in bulk. */
final class LiveFibers {
    private static final int MIN_CAPACITY = 12;
    private static final int SMALL = 16_384;

    private @Nullable Fiber[] fibers = new Fiber[MIN_CAPACITY];
    private int end;
    private int count;

    /** Growth gives four less than a power of two, since with its header a large array would take another of G1's regions. */
    static int capacityFor(int count) {
        return 2 * count + 4;
    }

    boolean isEmpty() {
        return count == 0;
    }

    void add(Fiber fiber) {
        if (end == fibers.length) {
            resize();
        }
        fiber.liveIndex = end;
        fibers[end++] = fiber;
        count++;
    }

    void remove(Fiber fiber) {
        fibers[fiber.liveIndex] = null;
        if (--count < fibers.length / 16 && fibers.length > SMALL) {
            resize();
        }
    }

    private void resize() {
        if (count < end) {
            int kept = 0;
            for (int i = 0; i < end; i++) {
                Fiber fiber = fibers[i];
                if (fiber != null) {
                    fibers[i] = null;
                    fiber.liveIndex = kept;
                    fibers[kept++] = fiber;
                }
            }
            end = kept;
        }
        @Nullable Fiber[] old = fibers;
        fibers = Arrays.copyOf(old, capacityFor(count));
        // G1 makes a large array old at once, and then takes what it points to for live, even when it is garbage.
        Arrays.fill(old, null);
    }

    /** Another thread may call this too, and then gets a rough answer. */
    List<Fiber> toList() {
        List<Fiber> live = new ArrayList<>();
        for (Fiber fiber : fibers) {
            if (fiber != null) {
                live.add(fiber);
            }
        }
        return live;
    }
}
