package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Stmt;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Prints the state machines of one member as text with {@link Marks}. */
public final class Renderer {
    private static final Pattern FIRST_INDENTATION = Pattern.compile("(?m)^([ \\t]+)[^\\s*]");
    private static final int JAVAPOET_INDENT = 2;

    private final String indentUnit;
    private final Deque<Map<Local, Local>> copies = new ArrayDeque<>();
    private final Map<String, String> debugNames = new HashMap<>();

    public Renderer(String indentUnit) {
        this.indentUnit = indentUnit;
    }

    /** One level of indentation, in the style of the file. */
    public static String indentUnitOf(String source) {
        Matcher first = FIRST_INDENTATION.matcher(source);
        return first.find() ? first.group(1) : "    ";
    }

    /** The user's names for the variables that had to be given other ones. */
    public Map<String, String> debugNames() {
        return debugNames;
    }

    /** The text that replaces the async code, which starts on a line with this indentation. */
    public String render(Machine machine, String indentation) {
        return finish(machine, indentation, MachinePrinter::print);
    }

    /** The method that is the step. */
    public String renderStep(Machine machine, Form.Members form, String indentation) {
        return finish(machine, indentation, printer -> printer.stepMethod(form));
    }

    /** The class that holds the step's state. */
    public String renderState(Machine machine, Form.Members form, String indentation) {
        return reindent(new StateClassPrinter(machine).member(form), indentation);
    }

    private String finish(Machine machine, String indentation, Function<MachinePrinter, CodeBlock> part) {
        String text = reindent(part.apply(new MachinePrinter(this, machine)), indentation);
        return Marks.settleJoins(text, machine.outline().origin().idleLine());
    }

    String text(Code code, Outline outline) {
        StringBuilder out = new StringBuilder();
        for (Part part : code.parts()) {
            if (part instanceof Part.Text text) {
                out.append(text.marked());
            } else if (part instanceof Part.Name name) {
                out.append(name(name.local()));
            } else if (part instanceof Part.Open open) {
                copies.push(open.copies());
            } else if (part instanceof Part.Close) {
                copies.pop();
            } else if (part instanceof Part.Nested nested) {
                out.append(render(nested.machine(), Marks.lastIndentation(out)));
            } else if (part instanceof Part.NestedBody) {
                throw new IllegalStateException("a nested body has missed the passes");
            } else if (part instanceof Part.Jump jump) {
                out.append(reindent(jump(jump.block(), outline), Marks.lastIndentation(out)));
            }
        }
        return out.toString();
    }

    /** One statement, which can't take an {@code else} that follows it. */
    private CodeBlock jump(Stmt.Sequence block, Outline outline) {
        boolean isSimple = block.statements().size() == 1
                && block.statements().get(0).blocks().isEmpty();
        StatementPrinter printer = new StatementPrinter(this, outline, CodeBlock.builder());
        printer.statement(isSimple ? block.statements().get(0) : block);
        return printer.finish();
    }

    String name(Local local) {
        Local printed = local;
        for (Map<Local, Local> scope : copies) {
            if (scope.containsKey(local)) {
                printed = scope.get(local);
                break;
            }
        }
        if (!printed.name().equals(printed.debugName())) {
            debugNames.put(printed.name(), printed.debugName());
        }
        return printed.name();
    }

    /** Spaces before a line's first mark are JavaPoet's; any after it are the user's own. */
    private String reindent(CodeBlock code, String indentation) {
        String[] lines = code.toString().split("\n", -1);
        StringBuilder out = new StringBuilder(lines[0]);
        for (int i = 1; i < lines.length; i++) {
            String line = lines[i];
            int spaces = 0;
            while (spaces < line.length() && line.charAt(spaces) == ' ') {
                spaces++;
            }
            out.append('\n');
            if (spaces < line.length()) {
                out.append(Marks.ANCHOR)
                        .append(indentation)
                        .append(indentUnit.repeat(spaces / JAVAPOET_INDENT))
                        .append(line, spaces, line.length());
            }
        }
        return out.toString();
    }
}
