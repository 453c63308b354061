package dev.fermata.processor.render;

import com.palantir.javapoet.CodeBlock;
import com.palantir.javapoet.TypeName;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.source.Api;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the class whose instance is one call of a body. Its code has no lines, so a debugger steps through it. */
final class StateClassPrinter {
    private static final String NO_LINE = Marks.line(Marks.NO_LINE);

    private final Machine machine;
    private final Outline outline;
    private final Outline.Library library;

    StateClassPrinter(Machine machine) {
        this.machine = machine;
        this.outline = machine.outline();
        this.library = outline.types().library();
    }

    /** The expression that makes one, for a step that is a lambda. */
    CodeBlock anonymous() {
        CodeBlock.Builder out = CodeBlock.builder().add("new $L($L) {$L\n$>", parent(), qualifiedFormat(), NO_LINE);
        fields(machine.spills().fields(), out);
        return ending(out).add("$L", Marks.line(outline.declarationLine())).build();
    }

    CodeBlock local(Form.LocalClass form) {
        CodeBlock.Builder out = CodeBlock.builder().add("$L$Lclass $L", NO_LINE, suppression(), form.className());
        if (outline.types().passesResult()) {
            String result = outline.names().fresh("Result");
            out.add("<$L> extends $T<$L> {\n$>", result, outline.types().parent(), result);
        } else {
            out.add(" extends $L {\n$>", parent());
        }
        fields(machine.spills().fields(), out);
        return ending(out.add("$L() { super($L); }\n", form.className(), format(Map.of())))
                .build();
    }

    CodeBlock member(Form.Members form) {
        Form.Receiver receiver = form.receiver();
        Map<String, TypeName> arguments = new LinkedHashMap<>();
        if (receiver != null) {
            arguments.put(receiver.name(), receiver.type());
        }
        arguments.putAll(form.parameters());
        Map<String, TypeName> fields = new LinkedHashMap<>(arguments);
        fields.putAll(machine.spills().fields());

        String modifiers = receiver != null && receiver.isGeneric() ? "private final" : "private static final";
        CodeBlock.Builder out = CodeBlock.builder()
                .add("$L$L$L class $L$L", NO_LINE, suppression(), modifiers, form.className(), form.typeParameters())
                .add(" extends $L {\n$>", parent());
        fields(fields, out);
        constructor(form.className(), arguments, out);
        run(form, out);
        if (outline.awaitsCoroutines()) {
            start(out);
        }
        dropping("dropArguments", arguments, out);
        return ending(out).build();
    }

    CodeBlock suppression() {
        List<String> keys = outline.suppressedWarnings();
        CodeBlock list = keys.stream().map(key -> CodeBlock.of("$S", key)).collect(CodeBlock.joining(", "));
        return keys.isEmpty()
                ? list
                : CodeBlock.of(
                        keys.size() == 1 ? "@$T($L)\n" : "@$T({$L})\n", library.name(SuppressWarnings.class), list);
    }

    private CodeBlock parent() {
        return CodeBlock.of(
                "$T<$T>", outline.types().parent(), outline.types().result().name());
    }

    /** A variable may hide the name of the class, so that is left out unless a field hides the constant. */
    private CodeBlock format(Map<String, TypeName> arguments) {
        boolean isHidden =
                arguments.containsKey("FORMAT") || machine.spills().fields().containsKey("FORMAT");
        return isHidden ? qualifiedFormat() : CodeBlock.of("FORMAT");
    }

    private CodeBlock qualifiedFormat() {
        return CodeBlock.of("$T.FORMAT", library.name(Api.STATE_MACHINE));
    }

    private static void fields(Map<String, TypeName> fields, CodeBlock.Builder out) {
        fields.forEach((name, type) -> out.add("$T $L;\n", type, name));
        out.add(fields.isEmpty() ? "" : "\n");
    }

    private void constructor(String className, Map<String, TypeName> arguments, CodeBlock.Builder out) {
        CodeBlock parameters = arguments.entrySet().stream()
                .map(argument -> CodeBlock.of("$T $L", argument.getValue(), argument.getKey()))
                .collect(CodeBlock.joining(", "));
        out.add("$L($L) {\n$>super($L);\n", className, parameters, format(arguments));
        arguments.keySet().forEach(name -> out.add("this.$L = $L;\n", name, name));
        out.add("$<}\n\n");
    }

    private void run(Form.Members form, CodeBlock.Builder out) {
        List<String> arguments = new ArrayList<>(List.of("this"));
        arguments.addAll(form.parameters().keySet());
        out.add("public $T run() throws $T {\n$>", library.name(Object.class), library.name(Throwable.class))
                .add("return $L", form.receiver() == null ? "" : form.receiver().name() + ".")
                .add("$L($L);\n$<}\n\n", form.stepName(), String.join(", ", arguments));
    }

    private void start(CodeBlock.Builder out) {
        TypeName throwable = library.name(Throwable.class);
        out.add("// The same as the inherited method. A copy in each class lets the JIT inline through awaits.\n")
                .add("public void start($T<?> awaitable) throws $T {\n$>", library.name(Api.AWAITABLE), throwable)
                .add("if (awaitable instanceof $T<?> callee && calls(callee)) {\n$>", library.name(Api.STATE_MACHINE))
                .add("try {\n$>returned(callee, callee.run());\n$<")
                .add("} catch ($T failure) {\n$>throw failed(callee, failure);\n$<}\n$<", throwable)
                .add("} else {\n$>waitFor(awaitable);\n$<}\n$<}\n\n");
    }

    private static void dropping(String method, Map<String, TypeName> fields, CodeBlock.Builder out) {
        String statements = fields.entrySet().stream()
                .filter(field -> !field.getValue().isPrimitive())
                .map(field -> field.getKey() + " = null; ")
                .collect(Collectors.joining());
        if (!statements.isEmpty()) {
            out.add("protected void $L() { $L}\n", method, statements);
        }
    }

    private CodeBlock.Builder ending(CodeBlock.Builder out) {
        Outline.Origin origin = outline.origin();
        dropping("dropVariables", machine.spills().fields(), out);
        return out.add(
                "protected $T position() { return at($S, $S, $L); }\n$<}",
                library.name(StackTraceElement.class),
                origin.method(),
                origin.file().replaceAll("\\R", " "),
                origin.lines().stream().map(String::valueOf).collect(Collectors.joining(", ")));
    }
}
