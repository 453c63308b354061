package dev.fermata.processor.translate;

import com.palantir.javapoet.TypeName;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.TreePath;
import dev.fermata.processor.ir.Code;
import dev.fermata.processor.ir.Frame;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Part;
import dev.fermata.processor.ir.Reachability;
import dev.fermata.processor.ir.Stmt;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.CaptureBug;
import dev.fermata.processor.source.ControlFlow;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Suspensions;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.source.Typing;
import dev.fermata.processor.source.Variables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import javax.lang.model.type.TypeMirror;

/** The translation of one async body. Each construct has its own class; they call one another through this one. */
final class Translation {
    final Member member;
    final SourceFile file;
    final AsyncBody body;
    final Suspensions suspensions;
    final ControlFlow flow;
    final Variables variables;
    final String machine;
    final TypeMirror resultType;
    final List<Integer> lines = new ArrayList<>();
    private final Map<Tree, TreePath> paths = new HashMap<>();

    final Output out = new Output();
    final Spelling spelling = new Spelling(this);
    final Locals locals = new Locals(this);
    final Statements statements = new Statements(this);
    final Jumps jumps = new Jumps(this);
    final Loops loops = new Loops(this);
    final Switches switches = new Switches(this);
    final Tries tries = new Tries(this);
    final Expressions expressions = new Expressions(this);
    final Operands operands = new Operands(this);
    final Awaits awaits = new Awaits(this);

    Translation(Member member, AsyncBody body) {
        this.member = member;
        this.file = member.file;
        this.body = body;
        this.suspensions = new Suspensions(file, body);
        this.flow = new ControlFlow(file, body.code());
        this.variables = new Variables(file, body.code());
        this.machine = member.names.fresh("machine");
        this.resultType = body.kind() == AsyncBody.Kind.GENERATOR ? typeOf(Void.class) : valueType();
        index(new TreePath(body.path(), body.code()));
        lines.add(file.line(body.replaced()));
    }

    /** What the body's coroutine, future or iterator gives. */
    TypeMirror valueType() {
        return Objects.requireNonNullElseGet(Typing.argumentBound(body.gives()), () -> typeOf(Object.class));
    }

    Stmt.Block translateBody() {
        Stmt.Block block = out.block(() -> {
            if (body.path().getLeaf() instanceof MethodTree method) {
                method.getParameters().forEach(locals::copyIfAssigned);
            }
            if (CaptureBug.threatens(file, body.path())) {
                out.add(new Stmt.Plain(useOfThis(), true));
            }
            if (body.code() instanceof BlockTree code) {
                statements.contents(code);
            } else {
                statements.lambdaBody((ExpressionTree) body.code());
            }
        });
        boolean runsOffEnd = body.kind() == AsyncBody.Kind.VOID_BLOCK && Reachability.completes(block);
        return runsOffEnd ? block.then(new Stmt.Return(null, file.line(file.end(body.code()) - 1))) : block;
    }

    Frame frame() {
        int start = file.start(body.replaced());
        String method = enclosingMethod();
        boolean isBlock = body.kind().isBlock();
        boolean inferred = spelling.exact(resultType, start) == null;
        Frame.Types types = new Frame.Types(
                spelling.nearest(inferred ? typeOf(Object.class) : resultType, start),
                spelling.name(Api.STATE_MACHINE, start),
                spelling.name(Api.STEP, start),
                type -> spelling.name(type.getName(), start));
        return new Frame(
                member.names,
                machine,
                isBlock ? null : member.names.fresh(Hints.capitalised(method) + "State"),
                switch (body.kind()) {
                    case GENERATOR -> "generator";
                    case FUTURE -> "future";
                    default -> inferred ? "ofInferred" : "of";
                },
                method,
                file.name(),
                List.copyOf(lines),
                flow.jumpsFromFinally(),
                variables.suppressedWarnings(),
                types);
    }

    private String enclosingMethod() {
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

    /** The tree's own text. */
    Code copy(Tree tree) {
        return new Copier(this).copy(tree);
    }

    /** A statement that makes the lambda around it safe from the {@link CaptureBug}. */
    Code useOfThis() {
        return Code.of("var ", member.names.fresh("enclosing"), " = this;");
    }

    /** A guard's own text. It may only name effectively final variables. */
    Code copyGuard(ExpressionTree guard) {
        List<Local> named = locals.namedIn(guard);
        named.forEach(Local::markCaptured);
        return Code.of(new Part.Open(named, null, false, Map.of()), copy(guard), new Part.Close());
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
    Code call(String name, Object... arguments) {
        return Code.of(machine, ".", name, "(", Code.of(arguments), ")");
    }

    TypeMirror typeOf(Class<?> type) {
        return file.elements().getTypeElement(type.getName()).asType();
    }

    TypeName nameOf(Class<?> type, Tree where) {
        return spelling.name(type.getName(), file.start(where));
    }
}
