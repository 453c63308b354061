package dev.fermata.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement. Only those with an await inside need a shape; all others can be {@link Plain} text. */
public sealed interface Stmt {
    /** The blocks directly inside it. */
    default List<Sequence> blocks() {
        return List.of();
    }

    /** Its own code, without that of its blocks. */
    default List<Code> codes() {
        return List.of();
    }

    /** The same statement with its blocks and its own code replaced. */
    default Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
        return this;
    }

    /** The number of the last await inside it, or 0. Awaits are numbered in the order of the text. */
    default int lastAwait() {
        int last = 0;
        for (Sequence block : blocks()) {
            last = Math.max(last, block.lastAwait());
        }
        return last;
    }

    /** The user's line on which it starts, or {@link Marks#NO_LINE}. */
    default int line() {
        return codes().stream()
                .mapToInt(Code::line)
                .filter(line -> line != Marks.NO_LINE)
                .findFirst()
                .orElse(Marks.NO_LINE);
    }

    /** A statement made of an expression. */
    static Stmt evaluate(Object... pieces) {
        return new Plain(Code.of(Code.of(pieces), ";"), true);
    }

    static Stmt raise(Object... exception) {
        return new Plain(Code.of("throw ", Code.of(exception), ";"), false);
    }

    /** A comment, or an empty line. A trailing one continues the line before it. */
    record Comment(String marked, boolean trailing) implements Stmt {}

    /** A whole statement as text. */
    record Plain(Code code, boolean completes) implements Stmt {
        @Override
        public List<Code> codes() {
            return List.of(code);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Plain(codes.apply(code), completes);
        }
    }

    /**
     * Declares a variable. One without a value reads as zero.
     *
     * @param head the user's own text before the value
     */
    record Declare(
            Local local, @Nullable Code value, @Nullable Code head) implements Stmt {
        public Declare(Local local, @Nullable Code value) {
            this(local, value, null);
        }

        @Override
        public List<Code> codes() {
            return value == null
                    ? List.of(local.type().code())
                    : List.of(local.type().code(), value);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return value == null ? this : new Declare(local, codes.apply(value), head);
        }
    }

    /** Declares a constant or a class, which does nothing at run time. */
    record Define(Local local, Code code) implements Stmt {
        @Override
        public List<Code> codes() {
            return List.of(code);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Define(local, codes.apply(code));
        }
    }

    /**
     * Starts an await. The next statement takes the outcome before it does anything else.
     *
     * @param start the call that starts it
     * @param note what it stands for, for a comment
     * @param saved the variables that are live here, once they are known
     */
    record Suspend(int number, Code start, String note, List<Local> saved) implements Stmt {
        public Suspend(int number, Code start, String note) {
            this(number, start, note, List.of());
        }

        public Suspend saving(List<Local> live) {
            return new Suspend(number, start, note, live);
        }

        @Override
        public List<Code> codes() {
            return List.of(start);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Suspend(number, codes.apply(start), note, saved);
        }

        @Override
        public int lastAwait() {
            return number;
        }
    }

    /** Statements that a step skips if it resumes after await {@code last}, and what it does instead. */
    record Guard(int last, Sequence body, Sequence ifSkipped) implements Stmt {
        public Guard(int last, Stmt... body) {
            this(last, Sequence.of(body), Sequence.EMPTY);
        }

        @Override
        public List<Sequence> blocks() {
            return List.of(body, ifSkipped);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Guard(last, blocks.apply(body), blocks.apply(ifSkipped));
        }
    }

    /** Statements in a scope of their own. */
    record Sequence(List<Stmt> statements, int lastAwait) implements Stmt {
        public static final Sequence EMPTY = of();

        public static Sequence of(Stmt... statements) {
            return of(List.of(statements));
        }

        public static Sequence of(List<Stmt> statements) {
            int last = 0;
            for (Stmt statement : statements) {
                last = Math.max(last, statement.lastAwait());
            }
            return new Sequence(List.copyOf(statements), last);
        }

        public Sequence then(Stmt... more) {
            return of(Stream.concat(statements.stream(), Stream.of(more)).toList());
        }

        @Override
        public List<Sequence> blocks() {
            return List.of(this);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return blocks.apply(this);
        }
    }

    /** A choice between two blocks, of which the second may be empty. */
    record If(Code condition, Sequence then, Sequence otherwise) implements Stmt {
        public If(Code condition, Stmt... then) {
            this(condition, Sequence.of(then), Sequence.EMPTY);
        }

        @Override
        public List<Sequence> blocks() {
            return List.of(then, otherwise);
        }

        @Override
        public List<Code> codes() {
            return List.of(condition);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new If(codes.apply(condition), blocks.apply(then), blocks.apply(otherwise));
        }
    }

    /** A {@code while}, {@code for} or, if it doesn't test first, {@code do} loop. No condition means for ever. */
    record Loop(Target target, boolean testsFirst, @Nullable Code condition, List<Code> updates, Sequence body)
            implements Stmt {
        @Override
        public List<Sequence> blocks() {
            return List.of(body);
        }

        @Override
        public List<Code> codes() {
            return Stream.concat(Stream.ofNullable(condition), updates.stream()).toList();
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Loop(
                    target,
                    testsFirst,
                    condition == null ? null : codes.apply(condition),
                    updates.stream().map(codes).toList(),
                    blocks.apply(body));
        }
    }

    /** A switch statement. With awaits inside, it picks the same arm every time it is entered with its selector. */
    record Switch(Target target, Code selector, List<Arm> arms, boolean fallsThrough, boolean exhaustive)
            implements Stmt {
        @Override
        public List<Sequence> blocks() {
            return arms.stream().map(Arm::body).toList();
        }

        @Override
        public List<Code> codes() {
            return Stream.concat(Stream.of(selector), arms.stream().map(Arm::label))
                    .toList();
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Switch(target, codes.apply(selector), Arm.map(arms, blocks, codes), fallsThrough, exhaustive);
        }
    }

    /** A {@code case} or a {@code catch}: the text that selects it, and its statements. */
    record Arm(Code label, Sequence body) {
        static List<Arm> map(List<Arm> arms, UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return arms.stream()
                    .map(arm -> new Arm(codes.apply(arm.label), blocks.apply(arm.body)))
                    .toList();
        }
    }

    /**
     * A {@code try} whose catch blocks hold no await.
     *
     * @param failure a variable, declared before, in which the finalizer finds what was thrown
     * @param resource what the finalizer closes, for a comment
     */
    record Try(
            Sequence body,
            List<Arm> catches,
            @Nullable Sequence finalizer,
            @Nullable Local failure,
            @Nullable Local resource)
            implements Stmt {
        public Try(Sequence body, List<Arm> catches, @Nullable Sequence finalizer) {
            this(body, catches, finalizer, null, null);
        }

        @Override
        public List<Sequence> blocks() {
            List<Sequence> blocks = new ArrayList<>(List.of(body));
            catches.forEach(arm -> blocks.add(arm.body()));
            if (finalizer != null) {
                blocks.add(finalizer);
            }
            return blocks;
        }

        @Override
        public List<Code> codes() {
            return catches.stream().map(Arm::label).toList();
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Try(
                    blocks.apply(body),
                    Arm.map(catches, blocks, codes),
                    finalizer == null ? null : blocks.apply(finalizer),
                    failure,
                    resource);
        }
    }

    /** A block that a {@link Break} can leave. */
    record Labelled(Target target, Sequence body) implements Stmt {
        @Override
        public List<Sequence> blocks() {
            return List.of(body);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return new Labelled(target, blocks.apply(body));
        }
    }

    /** Leaves its target. */
    record Break(Target target, int line) implements Stmt {}

    /** Starts the next round of a loop, by one of the loop's labels or with none. */
    record Continue(Target target, String label, int line) implements Stmt {}

    /** Ends the coroutine, with null if there is no value. */
    record Return(@Nullable Code value, int line) implements Stmt {
        @Override
        public List<Code> codes() {
            return value == null ? List.of() : List.of(value);
        }

        @Override
        public Stmt map(UnaryOperator<Sequence> blocks, UnaryOperator<Code> codes) {
            return value == null ? this : new Return(codes.apply(value), line);
        }
    }
}
