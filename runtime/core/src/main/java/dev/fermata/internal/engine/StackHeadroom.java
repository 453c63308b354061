package dev.fermata.internal.engine;

/**
 * Keeps a {@link StackOverflowError} out of the middle of a change. Users may call {@code offer} or {@code cancel} from
 * deep recursion and catch the error, and a task that was half woken would never run again.
 *
 * <p>The check takes over 100 ns. Where one task is woken and no more, code does without it by waking that task first.
 */
public final class StackHeadroom {
    /** Enough for about 2 kB once compiled, which is more than a wake or a cancel needs when it is interpreted. */
    private static final int LEVELS = 24;

    private StackHeadroom() {}

    /** Overflows the stack now, before anything has changed, if the change could. */
    public static void require() {
        descend(LEVELS, 1, 2, 3, 4, 5, 6, 7, 8);
    }

    /** The arguments live across the call, so that each level takes room for them. */
    @SuppressWarnings("CanIgnoreReturnValueSuggester")
    private static long descend(int levels, long a, long b, long c, long d, long e, long f, long g, long h) {
        return levels == 0 ? a : ((((descend(levels - 1, b, c, d, e, f, g, h, a) ^ a) + b ^ c) + d ^ e) + f ^ g) + h;
    }
}
