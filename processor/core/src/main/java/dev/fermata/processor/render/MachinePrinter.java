package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Prints a state machine: a small class for its saved variables, and its step as a lambda. A lambda is compiled into
 * the user's own class, so {@code this}, {@code super}, private members and breakpoints all work as before.
 */
final class MachinePrinter {
    private final Renderer renderer;
    private final Machine machine;
    private final Frame frame;
    private final String here;
    private final CodeBlock.Builder out = CodeBlock.builder();

    MachinePrinter(Renderer renderer, Machine machine) {
        this.renderer = renderer;
        this.machine = machine;
        this.frame = machine.frame();
        this.here = Marks.line(frame.declarationLine());
    }

    /** A method's new body, or the expression that replaces an async block. */
    CodeBlock print() {
        Frame.Types types = frame.types();
        TypeName result = Objects.requireNonNull(types.result().name());
        TypeName parent = ParameterizedTypeName.get(types.stateMachine(), result);
        if (frame.className() == null) {
            out.add("$L$T.$L(new $T() {\n", here, types.stateMachine(), frame.factory(), parent);
            members();
            out.add("}, ");
            step();
            return out.add(")").build();
        }
        out.add("$L{\n$>$Lfinal class $L {\n", here, suppression(), header(parent));
        members();
        // As an argument, the lambda would be analysed twice, with every return taking part in one inference.
        String step = frame.names().fresh("step");
        String state = frame.className() + (types.passesResult() ? "<" + result + ">" : "");
        out.add("}\n$L$T<$L, $T> $L = ", suppression(), types.step(), state, result, step);
        step();
        out.add(";\nreturn $T.$L(new $L(), $L);\n$<}", types.stateMachine(), frame.factory(), state, step);
        return out.build();
    }

    private CodeBlock suppression() {
        CodeBlock keys = frame.suppressedWarnings().stream()
                .map(key -> CodeBlock.of("$S", key))
                .collect(CodeBlock.joining(", "));
        return keys.isEmpty()
                ? keys
                : CodeBlock.of("@$T({$L})\n", frame.types().library().name(SuppressWarnings.class), keys);
    }

    private void members() {
        out.indent();
        machine.fields().forEach((name, type) -> out.add("$T $L;\n", type, name));
        TypeName override = frame.types().library().name(Override.class);
        List<String> references = machine.fields().entrySet().stream()
                .filter(field -> !field.getValue().isPrimitive())
                .map(Map.Entry::getKey)
                .toList();
        if (!references.isEmpty()) {
            String clearing = references.stream().map(name -> name + " = null;").collect(Collectors.joining(" "));
            out.add("@$T protected void release() { $L }\n", override, clearing);
        }
        out.add(
                "@$T protected $T position() { return at($S, $S, $L); }\n",
                override,
                frame.types().library().name(StackTraceElement.class),
                frame.method(),
                frame.file().replaceAll("\\R", " "),
                frame.lines().stream().map(String::valueOf).collect(Collectors.joining(", ")));
        out.unindent();
    }

    private CodeBlock header(TypeName parent) {
        if (!frame.types().passesResult()) {
            return CodeBlock.of("$L extends $T", frame.className(), parent);
        }
        String result = frame.names().fresh("Result");
        return CodeBlock.of(
                "$L<$L> extends $T<$L>",
                frame.className(),
                result,
                frame.types().stateMachine(),
                result);
    }

    private void step() {
        out.add("$L -> {\n", frame.variable());
        new StatementPrinter(renderer, out).indented(machine.step(), frame.declarationLine());
        out.add("$L}", here);
    }
}
