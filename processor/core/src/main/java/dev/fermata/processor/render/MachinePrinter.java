package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.source.Api;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * Prints the code that makes a state machine, and its step. That is a method or a lambda of the user's own class, so
 * {@code this}, {@code super}, private members and breakpoints all work as before.
 */
final class MachinePrinter {
    private static final String NO_LINE = Marks.line(Marks.NO_LINE);

    private final Renderer renderer;
    private final Machine machine;
    private final Outline outline;
    private final StateClassPrinter stateClass;
    private final TypeName result;
    private final String here;

    MachinePrinter(Renderer renderer, Machine machine) {
        this.renderer = renderer;
        this.machine = machine;
        this.outline = machine.outline();
        this.stateClass = new StateClassPrinter(machine);
        this.result = Objects.requireNonNull(outline.types().result().name());
        this.here = Marks.line(outline.declarationLine());
    }

    /** A method's new body, or the expression that replaces an async block. */
    CodeBlock print() {
        if (outline.form() instanceof Form.Members members) {
            return creation(members);
        } else if (outline.form() instanceof Form.LocalClass local) {
            return withLocalClass(local);
        }
        return CodeBlock.of("$L$L", here, wrapped(joined(stateClass.anonymous(), lambda())));
    }

    /** Where nothing can fail there is no line, so that stepping into the call goes straight to the user's code. */
    private CodeBlock creation(Form.Members members) {
        List<String> arguments = new ArrayList<>(members.receiver() == null ? List.of() : List.of("this"));
        arguments.addAll(members.parameters().keySet());
        CodeBlock creation = CodeBlock.of(
                "new $L$L($L)", members.className(), members.typeArguments(), String.join(", ", arguments));
        int line =
                outline.wrappers().isEmpty() ? Marks.NO_LINE : outline.origin().idleLine();
        return CodeBlock.of("$L{\n$>$L$L$<}", here, Marks.line(line), returning(creation));
    }

    private CodeBlock withLocalClass(Form.LocalClass local) {
        // As an argument, the lambda would be analysed twice, with every return taking part in one inference.
        String step = outline.names().fresh("step");
        String state = local.className() + (outline.types().passesResult() ? "<" + result + ">" : "");
        return CodeBlock.builder()
                .add("$L{\n$>$L\n", here, stateClass.local(local))
                .add("$L$L", Marks.line(outline.origin().idleLine()), stateClass.suppression())
                .add("$T<$L, $T> $L = $L;\n", outline.types().library().name(Api.STEP), state, result, step, lambda())
                .add("$L$<}", returning(joined(CodeBlock.of("new $L()", state), CodeBlock.of("$L", step))))
                .build();
    }

    private CodeBlock joined(CodeBlock state, CodeBlock step) {
        String factory = outline.infersResult() ? "ofInferred" : "of";
        return CodeBlock.of("$T.$L($L, $L)", outline.types().library().name(Api.STATE_MACHINE), factory, state, step);
    }

    private CodeBlock returning(CodeBlock state) {
        boolean isVoid = outline.wrappers().stream().anyMatch(Outline.Wrapper::isVoid);
        return CodeBlock.of("$L$L;\n", isVoid ? "" : "return ", wrapped(state));
    }

    /** A cold type gets a function, so that each subscriber has a machine of its own. */
    private CodeBlock wrapped(CodeBlock state) {
        CodeBlock value = state;
        for (Outline.Wrapper wrapper : outline.wrappers()) {
            String function = wrapper.isCold() ? "() -> " : "";
            value = CodeBlock.of("$T.$L($L$L)", wrapper.owner(), wrapper.method(), function, value);
        }
        return value;
    }

    private CodeBlock lambda() {
        int line = outline.form() instanceof Form.Block
                ? outline.declarationLine()
                : outline.origin().idleLine();
        return CodeBlock.of("$L -> $L$L", outline.variable(), step(), Marks.line(line));
    }

    CodeBlock stepMethod(Form.Members members) {
        CodeBlock.Builder out = CodeBlock.builder()
                .add("$L$Lprivate $L", here, stateClass.suppression(), members.receiver() == null ? "static " : "")
                .add("$L$T ", members.typeParameters().isEmpty() ? "" : members.typeParameters() + " ", result)
                .add(
                        "$L($L$L $L",
                        members.stepName(),
                        members.className(),
                        members.typeArguments(),
                        outline.variable());
        members.parameters().forEach((name, type) -> out.add(", $T $L", type, name));
        return out.add(") throws $T $L", outline.types().library().name(Throwable.class), step())
                .build();
    }

    private CodeBlock step() {
        StatementPrinter printer = new StatementPrinter(renderer, outline, CodeBlock.builder());
        printer.indented(machine.step());
        // The brace keeps the declaration's line, for javac's error about a method that is too large.
        return CodeBlock.of("$L{\n$L$L}", here, printer.finish(), NO_LINE);
    }
}
