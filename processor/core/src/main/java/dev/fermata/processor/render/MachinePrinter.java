package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.ParameterizedTypeName;
import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.VarType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Prints a state machine: a small class for its saved variables, and its step as a lambda. A lambda is compiled into
 * the user's own class, so {@code this}, {@code super}, private members and breakpoints all work as before.
 */
final class MachinePrinter {
    private final Renderer renderer;
    private final Machine machine;
    private final Outline outline;
    private final String here;
    private final CodeBlock.Builder out = CodeBlock.builder();

    MachinePrinter(Renderer renderer, Machine machine) {
        this.renderer = renderer;
        this.machine = machine;
        this.outline = machine.outline();
        this.here = Marks.line(outline.declarationLine());
    }

    /** A method's new body, or the expression that replaces an async block. */
    CodeBlock print() {
        Outline.Types types = outline.types();
        TypeName result = Objects.requireNonNull(types.result().name());
        TypeName parent = ParameterizedTypeName.get(types.stateMachine(), result);
        if (outline.className() == null) {
            out.add("$L$T.$L(new $T() {\n", here, types.stateMachine(), outline.factory(), parent);
            members();
            out.add("}, ");
            step();
            return out.add(")").build();
        }
        List<String> keys = outline.suppressedWarnings();
        CodeBlock ofFields = suppression(
                keys.stream().filter(key -> !key.equals("fallthrough")).toList());
        out.add("$L{\n$>$Lclass $L {\n", here, ofFields, header(parent));
        members();
        // As an argument, the lambda would be analysed twice, with every return taking part in one inference.
        String step = outline.names().fresh("step");
        String state = outline.className() + (types.passesResult() ? "<" + result + ">" : "");
        out.add("}\n$L$T<$L, $T> $L = ", suppression(keys), types.step(), state, result, step);
        step();
        CodeBlock body = CodeBlock.of("$T.$L(new $L(), $L)", types.stateMachine(), outline.factory(), state, step);
        boolean isVoid = outline.adapter() != null && outline.adapter().isVoid();
        return out.add(";\n$L$L;\n$<}", isVoid ? "" : "return ", adapted(body)).build();
    }

    /** The step only reads the method's parameters, so any number of machines can share it. */
    private CodeBlock adapted(CodeBlock body) {
        Outline.Adapter adapter = outline.adapter();
        return adapter == null
                ? body
                : CodeBlock.of(
                        "$T.$L($L$L)", adapter.owner(), adapter.method(), adapter.isCold() ? "() -> " : "", body);
    }

    private CodeBlock suppression(List<String> keys) {
        CodeBlock list = keys.stream().map(key -> CodeBlock.of("$S", key)).collect(CodeBlock.joining(", "));
        return keys.isEmpty()
                ? list
                : CodeBlock.of(
                        keys.size() == 1 ? "@$T($L) " : "@$T({$L}) ",
                        outline.types().library().name(SuppressWarnings.class),
                        list);
    }

    private void members() {
        out.indent();
        Map<String, TypeName> fields = machine.spills().fields();
        fields.forEach((name, type) -> out.add("$T $L;\n", type, name));
        if (machine.spills().savesByCall() && !fields.isEmpty()) {
            save(fields);
        }
        if (!fields.values().stream().allMatch(TypeName::isPrimitive)) {
            out.add("protected void release() { $L }\n", clearing(fields));
        }
        out.add(
                "protected $T position() { return at($S, $S, $L); }\n",
                outline.types().library().name(StackTraceElement.class),
                outline.method(),
                outline.file().replaceAll("\\R", " "),
                outline.lines().stream().map(String::valueOf).collect(Collectors.joining(", ")));
        out.unindent();
    }

    private CodeBlock header(TypeName parent) {
        if (!outline.types().passesResult()) {
            return CodeBlock.of("$L extends $T", outline.className(), parent);
        }
        String result = outline.names().fresh("Result");
        return CodeBlock.of(
                "$L<$L> extends $T<$L>",
                outline.className(),
                result,
                outline.types().stateMachine(),
                result);
    }

    /** Typed parameters, so that a suspension boxes nothing and makes no array. */
    private void save(Map<String, TypeName> fields) {
        Iterator<String> letters = IntStream.rangeClosed('a', 'z')
                .mapToObj(Character::toString)
                .filter(letter -> !fields.containsKey(letter))
                .iterator();
        List<CodeBlock> parameters = new ArrayList<>();
        CodeBlock.Builder assignments = CodeBlock.builder();
        fields.forEach((name, type) -> {
            String letter = letters.next();
            parameters.add(CodeBlock.of("$T $L", type, letter));
            assignments.add("$L = $L; ", name, letter);
        });
        out.add(
                "$T save($L) { $Lreturn null; }\n",
                outline.types().result().name(),
                CodeBlock.join(parameters, ", "),
                assignments.build());
    }

    private String clearing(Map<String, TypeName> fields) {
        if (machine.spills().savesByCall()) {
            return fields.values().stream()
                    .map(type -> VarType.of(type).zeroArgument())
                    .collect(Collectors.joining(", ", "save(", ");"));
        }
        return fields.entrySet().stream()
                .filter(field -> !field.getValue().isPrimitive())
                .map(field -> field.getKey() + " = null;")
                .collect(Collectors.joining(" "));
    }

    private void step() {
        out.add("$L -> {\n", outline.variable());
        new StatementPrinter(renderer, out).indented(machine.step(), outline.declarationLine());
        out.add("$L}", here);
    }
}
