package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.List;
import java.util.stream.Collectors;

/** Prints statements. The user's text only ever reaches JavaPoet as an argument. */
final class StatementPrinter {
    private static final String CLOSE = Marks.line(Marks.NO_LINE) + "}";

    private final Renderer renderer;
    private final CodeBlock.Builder out;

    StatementPrinter(Renderer renderer, CodeBlock.Builder out) {
        this.renderer = renderer;
        this.out = out;
    }

    CodeBlock finish() {
        return out.build();
    }

    /** Prints the block's statements, the first of them on the given line if it has none of its own. */
    void indented(Sequence block, int firstLine) {
        out.indent();
        List<Stmt> statements = block.statements();
        int fallback = firstLine;
        for (int i = 0; i < statements.size(); i++) {
            Stmt statement = statements.get(i);
            boolean isEmptyLine = statement instanceof Stmt.Comment comment
                    && comment.marked().isEmpty();
            if (isEmptyLine && (i == 0 || i == statements.size() - 1)) {
                continue;
            }
            statement(statement, fallback);
            boolean isComment = statement instanceof Stmt.Comment;
            boolean lineGoesOn = !isComment
                    && i + 1 < statements.size()
                    && statements.get(i + 1) instanceof Stmt.Comment next
                    && next.trailing();
            out.add(lineGoesOn ? " " : "\n");
            fallback = isComment ? fallback : Marks.NO_LINE;
        }
        out.unindent();
    }

    void statement(Stmt statement, int fallbackLine) {
        if (statement instanceof Stmt.Comment comment) {
            write(comment.marked());
            return;
        }
        int line = statement.line();
        write(Marks.line(line == Marks.NO_LINE ? fallbackLine : line));
        if (statement instanceof Stmt.Plain plain) {
            write(text(plain.code()));
        } else if (statement instanceof Stmt.Define definition) {
            write(text(definition.code()));
        } else if (statement instanceof Stmt.Declare declaration) {
            declaration(declaration);
        } else if (statement instanceof Sequence block) {
            braced(block);
        } else if (statement instanceof Stmt.If choice) {
            choice(choice);
        } else if (statement instanceof Stmt.Loop loop) {
            loop(loop);
        } else if (statement instanceof Stmt.Switch choice) {
            cases(choice);
        } else if (statement instanceof Stmt.Try attempt) {
            attempt(attempt);
        } else if (statement instanceof Stmt.Labelled labelled) {
            labelled(labelled);
        } else if (statement instanceof Stmt.Break jump) {
            jump("break", jump.target().label());
        } else if (statement instanceof Stmt.Continue jump) {
            jump("continue", jump.label());
        } else if (statement instanceof Stmt.Return exit) {
            jump("return", exit.value() == null ? "null" : text(exit.value()));
        } else {
            throw new IllegalStateException(
                    "no pass has removed " + statement.getClass().getSimpleName());
        }
    }

    private void declaration(Stmt.Declare declaration) {
        Code value = declaration.value();
        if (declaration.head() != null && value != null) {
            write(text(declaration.head()), text(value), ";");
        } else {
            write(text(declaration.local().type().code()), " ");
            write(renderer.name(declaration.local()), value == null ? "" : " = " + text(value), ";");
        }
    }

    private void choice(Stmt.If choice) {
        write("if (", text(choice.condition()), ") ");
        List<Stmt> then = choice.then().statements();
        List<Stmt> otherwise = choice.otherwise().statements();
        if (otherwise.isEmpty() && then.size() == 1 && (isJump(then.get(0)) || isOwnThrow(then.get(0)))) {
            statement(then.get(0), Marks.NO_LINE);
            return;
        }
        if (otherwise.isEmpty() && then.size() == 1 && choice.line() == Marks.NO_LINE && isOneLine(then.get(0))) {
            inline(then.get(0));
            return;
        }
        braced(choice.then());
        if (!otherwise.isEmpty()) {
            write(" else ");
            boolean chains = otherwise.size() == 1 && otherwise.get(0) instanceof Stmt.If;
            statement(chains ? otherwise.get(0) : choice.otherwise(), Marks.NO_LINE);
        }
    }

    private static boolean isOneLine(Stmt statement) {
        return statement instanceof Stmt.Plain plain
                && plain.code().parts().stream()
                        .noneMatch(part -> part instanceof Part.Nested
                                || part instanceof Part.Jump
                                || (part instanceof Part.Text text
                                        && text.marked().contains("\n")));
    }

    private void inline(Stmt statement) {
        write("{ ");
        statement(statement, Marks.NO_LINE);
        write(" ", CLOSE);
    }

    private static boolean isJump(Stmt statement) {
        return statement instanceof Stmt.Break
                || statement instanceof Stmt.Continue
                || statement instanceof Stmt.Return;
    }

    private static boolean isOwnThrow(Stmt statement) {
        return isOwn(statement) && !Reachability.completes(statement);
    }

    /** Whether it is a simple statement with none of the user's code, and so needs no line of its own. */
    private static boolean isOwn(Stmt statement) {
        return statement instanceof Stmt.Plain && statement.line() == Marks.NO_LINE;
    }

    private void loop(Stmt.Loop loop) {
        String condition = loop.condition() == null ? "" : text(loop.condition());
        String test = "while (" + (condition.isEmpty() ? "true" : condition) + ")";
        if (!loop.testsFirst()) {
            write(Marks.line(Marks.NO_LINE), "do ");
            braced(loop.body());
            write(" ", Marks.line(loop.line()), test, ";");
            return;
        }
        String updates = loop.updates().stream().map(this::text).collect(Collectors.joining(", "));
        write(updates.isEmpty() ? test : "for (; " + condition + "; " + updates + ")", " ");
        braced(loop.body());
    }

    private void cases(Stmt.Switch choice) {
        out.add("switch ($L) {\n$>", text(choice.selector()));
        for (Stmt.Arm arm : choice.arms()) {
            write(text(arm.label()));
            if (choice.fallsThrough()) {
                out.add(":\n");
                indented(arm.body(), Marks.NO_LINE);
            } else {
                write(" -> ");
                braced(arm.body());
                out.add("\n");
            }
        }
        out.add("$<$L", CLOSE);
    }

    private void attempt(Stmt.Try attempt) {
        write(Marks.line(Marks.NO_LINE), "try ");
        if (attempt.resource() == null) {
            braced(attempt.body());
        } else {
            out.add("{ // uses $L\n", renderer.name(attempt.resource()));
            indented(attempt.body(), Marks.NO_LINE);
            write(CLOSE);
        }
        for (Stmt.Arm handler : attempt.catches()) {
            write(" ", Marks.line(handler.label().line()), "catch (", text(handler.label()), ") ");
            List<Stmt> body = handler.body().statements();
            if (attempt.catches().size() == 1
                    && (attempt.finalizer() == null || attempt.resource() != null)
                    && body.size() == 1
                    && isOwn(body.get(0))) {
                inline(body.get(0));
            } else {
                braced(handler.body());
            }
        }
        if (attempt.finalizer() != null && attempt.resource() != null) {
            out.add("\nfinally ");
            inline(attempt.finalizer().statements().get(0));
        } else if (attempt.finalizer() != null) {
            write(" finally ");
            braced(attempt.finalizer());
        }
    }

    private void labelled(Stmt.Labelled labelled) {
        write(labelled.target().label(), ": ");
        List<Stmt> body = labelled.body().statements();
        boolean isCompound = body.size() == 1 && !body.get(0).blocks().isEmpty();
        statement(isCompound ? body.get(0) : labelled.body(), Marks.NO_LINE);
    }

    private void jump(String keyword, String rest) {
        write(keyword, rest.isEmpty() ? "" : " " + rest, ";");
    }

    private void braced(Sequence block) {
        out.add(block.statements().isEmpty() ? "{" : "{\n");
        indented(block, Marks.NO_LINE);
        write(CLOSE);
    }

    private String text(Code code) {
        return renderer.text(code);
    }

    private void write(String... pieces) {
        out.add("$L", String.join("", pieces));
    }
}
