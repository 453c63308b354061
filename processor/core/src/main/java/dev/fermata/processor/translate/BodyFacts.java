package dev.fermata.processor.translate;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.CaptureBug;
import dev.fermata.processor.source.ControlFlow;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import dev.fermata.processor.source.Variables;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.type.TypeMirror;

/** What is known about one async body before it is lowered. */
final class BodyFacts {
    final Member member;
    final SourceFile file;
    final AsyncBody body;
    final Suspensions suspensions;
    final ControlFlow flow;
    final Variables variables;

    /** The name of the step's parameter. */
    final String machine;

    final TypeMirror resultType;
    private final Map<Tree, TreePath> paths = new HashMap<>();

    BodyFacts(Member member, AsyncBody body) {
        this.member = member;
        this.file = member.file;
        this.body = body;
        this.suspensions = new Suspensions(file, body);
        this.flow = new ControlFlow(file, body.code());
        this.variables = new Variables(file, body.code());
        this.machine = member.names.fresh("state");
        this.resultType = body.kind() == AsyncBody.Kind.GENERATOR ? typeOf(Void.class) : valueType();
        index(new TreePath(body.path(), body.code()));
    }

    /** What the body's coroutine, future or iterator gives. */
    TypeMirror valueType() {
        return Objects.requireNonNullElseGet(Typing.argumentBound(body.gives()), () -> typeOf(Object.class));
    }

    String enclosingMethod() {
        for (Tree outer : body.path()) {
            if (outer instanceof MethodTree method) {
                return method.getName().toString();
            } else if (outer instanceof ClassTree) {
                break;
            }
        }
        return "<init>";
    }

    boolean holdsAwait(Tree tree) {
        return suspensions.in(tree);
    }

    /** A statement that makes the lambda around it safe from the {@link CaptureBug}. */
    Code useOfThis() {
        return Code.of("var ", member.names.fresh("enclosing"), " = this;");
    }

    TreePath pathTo(Tree tree) {
        return Objects.requireNonNull(paths.get(tree));
    }

    private void index(TreePath path) {
        paths.put(path.getLeaf(), path);
        if (!Syntax.isOwnBody(path.getLeaf())) {
            Syntax.children(path.getLeaf()).forEach(child -> index(new TreePath(path, child)));
        }
    }

    /** A call of one of the machine's methods. */
    Code call(MachineMethod method, Object... arguments) {
        return call(Code.of(), method, arguments);
    }

    Code call(Code typeArgument, MachineMethod method, Object... arguments) {
        return Code.of(machine, ".", typeArgument, method, "(", Code.of(arguments), ")");
    }

    TypeMirror typeOf(Class<?> type) {
        return file.elements().getTypeElement(type.getName()).asType();
    }
}
