package dev.fermata.processor.ir;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A piece of {@link Code}: text, or a place in the text that a pass needs to know about. */
public sealed interface Part {
    /** Finished text, with {@link Marks}. */
    record Text(String marked) implements Part {}

    /** Prints a variable's name, which isn't settled until the end. */
    record Name(Local local) implements Part {}

    /** Prints nothing; says what the code does to a variable at this point. */
    record Effect(Local local, Kind kind) implements Part {
        /** What is done. */
        public enum Kind {
            READ,
            /** Whatever way the code takes, the old value is gone by here. */
            OVERWRITTEN,
            /** An assignment stands here, though it may not run. */
            ASSIGNMENT,
            /** It only has to be in scope. */
            MENTION
        }

        public static Part read(Local local) {
            return new Effect(local, Kind.READ);
        }

        public static Part overwritten(Local local) {
            return new Effect(local, Kind.OVERWRITTEN);
        }

        public static Part assignment(Local local) {
            return new Effect(local, Kind.ASSIGNMENT);
        }

        public static Part mention(Local local) {
            return new Effect(local, Kind.MENTION);
        }
    }

    /**
     * A statement that leaves the text around it.
     *
     * @param trapped whether a {@code finally} in that text never lets it out
     */
    record Jump(Stmt.Sequence block, boolean trapped) implements Part {}

    /** Prints nothing; starts an expression whose operator binds less tightly than {@code &&}. */
    record Loose() implements Part {}

    /** Prints nothing; a declaration may be inserted here. */
    record Site(int position) implements Part {}

    /**
     * Starts a stretch, ended by {@link Close}, that can only use effectively final variables.
     *
     * @param site the start of the statement around it, or null if that is the whole statement
     * @param isExpression whether another expression could stand in its place
     * @param copies the variables to use in place of captured ones
     */
    record Open(List<Local> captured, @Nullable Site site, boolean isExpression, Map<Local, Local> copies)
            implements Part {}

    /** Ends the stretch that {@link Open} began. */
    record Close() implements Part {}

    /** An async block, or the body of an async method of a local class, before the passes. */
    record NestedBody(Lowered lowered) implements Part {}

    /** The same after them. */
    record Nested(Machine machine) implements Part {}
}
