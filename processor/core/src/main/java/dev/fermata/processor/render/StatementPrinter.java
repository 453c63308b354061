package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Prints statements. The user's text only ever reaches JavaPoet as an argument. */
final class StatementPrinter {
    private static final String CLOSE = Marks.line(Marks.NO_LINE) + "}";

    /** A guarded statement of up to this many characters goes on the line of its guard. */
    private static final int LONGEST_INLINE = 70;

    /** One statement, which declares nothing and has no other inside. */
    private static final Pattern SIMPLE = Pattern.compile("(?!(?:var|if|while|for)\\b)[^;]*;");

    private final Renderer renderer;
    private final Outline outline;
    private final CodeBlock.Builder out;

    /** How many statements so far have started on a line of the user's. */
    private int usersStatements;

    /** Whether a step that is running can get to the next statement without passing the line that was printed last. */
    private boolean joins;

    StatementPrinter(Renderer renderer, Outline outline, CodeBlock.Builder out) {
        this.renderer = renderer;
        this.outline = outline;
        this.out = out;
    }

    CodeBlock finish() {
        return out.build();
    }

    void indented(Sequence block) {
        out.indent();
        List<Stmt> statements = block.statements();
        for (int i = 0; i < statements.size(); i++) {
            Stmt statement = statements.get(i);
            boolean isEmptyLine = statement instanceof Stmt.Comment comment
                    && comment.marked().isEmpty();
            if (isEmptyLine && (i == 0 || i == statements.size() - 1)) {
                continue;
            }
            statement(statement);
            boolean lineGoesOn = !(statement instanceof Stmt.Comment)
                    && i + 1 < statements.size()
                    && statements.get(i + 1) instanceof Stmt.Comment next
                    && next.trailing();
            out.add(lineGoesOn ? " " : "\n");
        }
        out.unindent();
    }

    void statement(Stmt statement) {
        if (statement instanceof Stmt.Comment comment) {
            write(comment.marked());
            return;
        }
        int before = usersStatements;
        if (startsWithCode(statement)) {
            int line = statement.line();
            write(Marks.line(line > 0 || line == Marks.JOIN ? line : joins ? Marks.JOIN : Marks.NO_LINE));
            usersStatements += line > 0 ? 1 : 0;
            joins = false;
        } else {
            write(Marks.line(Marks.NO_LINE));
        }
        contents(statement);
        joins |= usersStatements > before && branches(statement);
    }

    private static boolean startsWithCode(Stmt statement) {
        return !(statement instanceof Stmt.Try
                || statement instanceof Stmt.Labelled
                || statement instanceof Stmt.Define
                || statement instanceof Sequence
                || (statement instanceof Stmt.Declare declaration && declaration.value() == null)
                || (statement instanceof Stmt.Loop loop && (!loop.testsFirst() || loop.condition() == null)));
    }

    /** A guard doesn't count, since a step that is running always enters it. */
    private static boolean branches(Stmt statement) {
        return statement instanceof Stmt.Plain plain
                ? !plain.code().isOneLine()
                : !(statement instanceof Stmt.Guard
                        || statement instanceof Sequence
                        || statement.blocks().isEmpty());
    }

    private void contents(Stmt statement) {
        if (statement instanceof Stmt.Plain plain) {
            write(text(plain.code()));
        } else if (statement instanceof Stmt.Define definition) {
            write(text(definition.code()));
        } else if (statement instanceof Stmt.Declare declaration) {
            declaration(declaration);
        } else if (statement instanceof Sequence block) {
            braced(block);
        } else if (statement instanceof Stmt.Guard guard) {
            guard(guard);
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

    private void guard(Stmt.Guard guard) {
        write("if (", text(outline.reaches(guard.last())), ") ");
        List<Stmt> body = guard.body().statements();
        boolean hasElse = !guard.ifSkipped().statements().isEmpty();
        if (!hasElse && body.size() == 1 && isShort(body.get(0))) {
            statement(body.get(0));
            return;
        }
        braced(guard.body());
        if (hasElse) {
            boolean joinsIfEntered = joins;
            joins = false;
            write(" else ");
            braced(guard.ifSkipped());
            joins = joinsIfEntered;
        }
    }

    private boolean isShort(Stmt statement) {
        if (!(statement instanceof Stmt.Plain plain) || !plain.code().isOneLine()) {
            return false;
        }

        String text = Marks.resolve(text(plain.code())).text();
        return text.length() <= LONGEST_INLINE && SIMPLE.matcher(text).matches();
    }

    private void choice(Stmt.If choice) {
        write("if (", text(choice.condition()), ") ");
        List<Stmt> then = choice.then().statements();
        List<Stmt> otherwise = choice.otherwise().statements();
        if (otherwise.isEmpty() && then.size() == 1 && isJump(then.get(0))) {
            statement(then.get(0));
            return;
        }
        braced(choice.then());
        if (!otherwise.isEmpty()) {
            write(" else ");
            joins = true;
            boolean chains = otherwise.size() == 1 && otherwise.get(0) instanceof Stmt.If;
            statement(chains ? otherwise.get(0) : choice.otherwise());
        }
    }

    private static boolean isJump(Stmt statement) {
        return statement instanceof Stmt.Break
                || statement instanceof Stmt.Continue
                || statement instanceof Stmt.Return;
    }

    private void loop(Stmt.Loop loop) {
        String condition = loop.condition() == null ? "" : text(loop.condition());
        String test = "while (" + (condition.isEmpty() ? "true" : condition) + ")";
        joins |= !loop.testsFirst() || loop.condition() == null;
        if (!loop.testsFirst()) {
            write("do ");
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
            joins = true;
            if (choice.fallsThrough()) {
                out.add(":\n");
                indented(arm.body());
            } else {
                write(" -> ");
                braced(arm.body());
                out.add("\n");
            }
        }
        out.add("$<$L", CLOSE);
    }

    private void attempt(Stmt.Try attempt) {
        write("try ");
        if (attempt.resource() == null) {
            braced(attempt.body());
        } else {
            out.add("{ // uses $L\n", renderer.name(attempt.resource()));
            indented(attempt.body());
            write(CLOSE);
        }
        for (Stmt.Arm handler : attempt.catches()) {
            write(" ", Marks.line(handler.label().line()), "catch (", text(handler.label()), ") ");
            joins = false;
            braced(handler.body());
        }
        if (attempt.finalizer() != null) {
            write(" finally ");
            joins = false;
            braced(attempt.finalizer());
        }
    }

    private void labelled(Stmt.Labelled labelled) {
        write(labelled.target().label(), ": ");
        List<Stmt> body = labelled.body().statements();
        boolean isCompound = body.size() == 1 && !body.get(0).blocks().isEmpty();
        statement(isCompound ? body.get(0) : labelled.body());
    }

    private void jump(String keyword, String rest) {
        write(keyword, rest.isEmpty() ? "" : " " + rest, ";");
    }

    private void braced(Sequence block) {
        out.add(block.statements().isEmpty() ? "{" : "{\n");
        indented(block);
        write(CLOSE);
    }

    private String text(Code code) {
        return renderer.text(code, outline);
    }

    private void write(String... pieces) {
        out.add("$L", String.join("", pieces));
    }
}
