package dev.fermata.processor.pass;

import static com.google.common.truth.Truth.assertThat;
import static java.util.stream.Collectors.joining;

import com.palantir.javapoet.ClassName;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Machine;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Names;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.ir.Stmt.Sequence;
import dev.fermata.processor.ir.Target;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.render.Renderer;
import java.util.List;

/** Builds small trees for one pass to work on, and shows what it made of them. */
abstract class PassFixture {
    static final VarType STRING = VarType.of(simple("String"));

    final Names names = new Names(List.of());
    final Outline outline = new Outline(
            names,
            "m",
            new Form.Block(),
            List.of(),
            new Outline.Origin("method", "File.java", List.of(1), Marks.NO_LINE),
            false,
            false,
            List.of(),
            new Outline.Types(STRING, false, false, simple("StateMachine"), PassFixture::simple));

    private static ClassName simple(String name) {
        return ClassName.get("", name.substring(name.lastIndexOf('.') + 1));
    }

    Machine machine(Stmt... statements) {
        return new Machine(outline, Sequence.of(statements));
    }

    Local variable(String name, VarType type) {
        return Local.user(names, name, type, Local.Clash.NONE);
    }

    static Stmt declare(Local variable) {
        return new Stmt.Declare(variable, Code.of("make()"));
    }

    static Stmt call(String method, Object... arguments) {
        return Stmt.evaluate(method, "(", Code.of(arguments), ")");
    }

    static Stmt.Suspend suspend(int number) {
        return new Stmt.Suspend(number, Code.of("m.start(x)"), "await(x)");
    }

    static Stmt loop(Target target, Code condition, Stmt... body) {
        return new Stmt.Loop(target, true, condition, List.of(), Sequence.of(body));
    }

    static Stmt returning(String value) {
        return new Stmt.Return(Code.of(value), Marks.NO_LINE);
    }

    /** Compares the step with the text, whatever their layout. */
    static void assertStep(Machine machine, String expected) {
        String text = Marks.resolve(new Renderer(" ").render(machine.withStep(printable(machine.step())), ""))
                .text();
        String step = text.substring(text.indexOf("m -> {") + "m -> {".length(), text.lastIndexOf("})"));
        assertThat(flat(step)).isEqualTo(flat(expected));
    }

    private static String flat(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }

    /** The renderer refuses suspensions, which a late pass removes. */
    private static Sequence printable(Sequence block) {
        return Sequence.of(
                block.statements().stream().map(PassFixture::printable).toList());
    }

    private static Stmt printable(Stmt statement) {
        if (statement instanceof Stmt.Suspend await) {
            String saved =
                    await.saved().stream().map(local -> " " + local.name()).collect(joining());
            return Stmt.evaluate("suspend ", await.number(), saved.isEmpty() ? "" : " saving" + saved);
        }
        return statement.map(PassFixture::printable, code -> code);
    }
}
