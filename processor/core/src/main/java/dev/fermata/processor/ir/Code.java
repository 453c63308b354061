package dev.fermata.processor.ir;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Java text with no await in it: an expression, a statement or a part of one. */
public record Code(List<Part> parts) {
    /** Starts an expression that has statements in it. {@link #YIELD}, its value and {@link #END_OF_YIELD} follow them. */
    public static final String BLOCK_EXPRESSION = "(switch (0) { default -> { ";

    /** With a comma inside just one pair of parentheses, javac would take this for a method call. */
    public static final String YIELD = "yield ((";

    public static final String END_OF_YIELD = ")); } })";

    public Code {
        parts = List.copyOf(parts);
    }

    /** Joins text, numbers, parts, other code, and variables, which are read. */
    public static Code of(Object... pieces) {
        List<Part> parts = new ArrayList<>();
        for (Object piece : pieces) {
            if (piece instanceof Code code) {
                parts.addAll(code.parts);
            } else if (piece instanceof Local local) {
                parts.add(Part.Effect.read(local));
                parts.add(new Part.Name(local));
            } else {
                parts.add(piece instanceof Part part ? part : new Part.Text(piece.toString()));
            }
        }
        return new Code(parts);
    }

    /** As {@link #of}, on one of the user's lines. */
    public static Code at(int line, Object... pieces) {
        return of(Marks.line(line), of(pieces));
    }

    /** The expression {@code local = value}. */
    public static Code assign(Local local, Object value) {
        return of(new Part.Name(local), " = ", value, Part.Effect.assignment(local), Part.Effect.overwritten(local));
    }

    /** This condition as an operand of {@code &&}, {@code ||} or {@code ?:}. */
    public Code asOperand() {
        return !parts.isEmpty() && parts.get(0) instanceof Part.Loose ? of("(", this, ")") : this;
    }

    public Code then(List<Part> more) {
        return of(this, new Code(more));
    }

    /** The user's line on which it starts, or {@link Marks#NO_LINE}. */
    public int line() {
        for (Part part : parts) {
            if (part instanceof Part.Text text) {
                int line = Marks.firstLine(text.marked());
                if (line != Marks.NO_LINE) {
                    return line;
                }
            }
        }
        return Marks.NO_LINE;
    }

    /** Whether it is plain text from at most one of the user's lines. */
    public boolean isOneLine() {
        IntStream.Builder lines = IntStream.builder();
        for (Part part : parts) {
            if (part instanceof Part.Nested || part instanceof Part.Jump) {
                return false;
            } else if (part instanceof Part.Text text) {
                Marks.lines(text.marked()).forEach(lines);
            }
        }
        return lines.build().distinct().count() <= 1;
    }

    /** The variable, if this is {@code Code.of(variable)}. */
    public @Nullable Local soleVariable() {
        return parts.size() == 2 && parts.get(0) instanceof Part.Effect && parts.get(1) instanceof Part.Name name
                ? name.local()
                : null;
    }

    public List<Part.Jump> jumps() {
        List<Part.Jump> jumps = new ArrayList<>();
        for (Part part : parts) {
            if (part instanceof Part.Jump jump) {
                jumps.add(jump);
            }
        }
        return jumps;
    }

    public Code mapJumps(UnaryOperator<Stmt.Sequence> change) {
        return new Code(parts.stream()
                .map(part -> part instanceof Part.Jump jump
                        ? new Part.Jump(change.apply(jump.block()), jump.trapped())
                        : part)
                .toList());
    }
}
