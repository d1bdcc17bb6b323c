// The benchmark's small resource, function and component, on Pulumi's plain Go SDK.
package main

import (
	"context"
	_ "embed"
	"log"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	rpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

//go:embed schema.json
var schema string

var wire = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, SkipNulls: true}

func main() {
	err := provider.Main("small", func(host *provider.HostClient) (rpc.ResourceProviderServer, error) {
		return &small{host: host}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

type small struct {
	rpc.UnimplementedResourceProviderServer
	host *provider.HostClient
}

func (*small) GetPluginInfo(context.Context, *emptypb.Empty) (*rpc.PluginInfo, error) {
	return &rpc.PluginInfo{Version: "0.1.0"}, nil
}

func (*small) GetSchema(context.Context, *rpc.GetSchemaRequest) (*rpc.GetSchemaResponse, error) {
	return &rpc.GetSchemaResponse{Schema: schema}, nil
}

func (*small) Configure(context.Context, *rpc.ConfigureRequest) (*rpc.ConfigureResponse, error) {
	return &rpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

func (*small) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*small) Check(_ context.Context, request *rpc.CheckRequest) (*rpc.CheckResponse, error) {
	inputs, err := plugin.UnmarshalProperties(request.News, wire)
	if err != nil {
		return nil, err
	}
	reply := &rpc.CheckResponse{Inputs: request.News}
	if !inputs.HasValue("name") {
		reply.Failures = []*rpc.CheckFailure{{Property: "name", Reason: "a value is required"}}
	}
	return reply, nil
}

func (*small) Diff(_ context.Context, request *rpc.DiffRequest) (*rpc.DiffResponse, error) {
	olds, err := plugin.UnmarshalProperties(request.Olds, wire)
	if err != nil {
		return nil, err
	}
	news, err := plugin.UnmarshalProperties(request.News, wire)
	if err != nil {
		return nil, err
	}
	delete(olds, "length")
	diff := olds.Diff(news)
	if diff == nil {
		return &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_NONE}, nil
	}
	reply := &rpc.DiffResponse{Changes: rpc.DiffResponse_DIFF_SOME}
	if diff.Changed("name") {
		reply.Replaces = []string{"name"}
	}
	return reply, nil
}

func length(properties resource.PropertyMap) resource.PropertyValue {
	if text := properties["text"]; text.IsString() {
		return resource.NewProperty(float64(len(text.StringValue())))
	}
	return resource.NewProperty(0.0)
}

// stored returns a note's id and its outputs.
func stored(properties *structpb.Struct) (string, *structpb.Struct, error) {
	note, err := plugin.UnmarshalProperties(properties, wire)
	if err != nil {
		return "", nil, err
	}
	note["length"] = length(note)
	outputs, err := plugin.MarshalProperties(note, wire)
	return note["name"].StringValue(), outputs, err
}

func (*small) Create(_ context.Context, request *rpc.CreateRequest) (*rpc.CreateResponse, error) {
	id, outputs, err := stored(request.Properties)
	return &rpc.CreateResponse{Id: id, Properties: outputs}, err
}

func (*small) Read(_ context.Context, request *rpc.ReadRequest) (*rpc.ReadResponse, error) {
	if len(request.Properties.GetFields()) == 0 {
		request.Inputs = &structpb.Struct{Fields: map[string]*structpb.Value{"name": structpb.NewStringValue(request.Id)}}
		request.Properties = request.Inputs
	}
	id, outputs, err := stored(request.Properties)
	return &rpc.ReadResponse{Id: id, Properties: outputs, Inputs: request.Inputs}, err
}

func (*small) Update(_ context.Context, request *rpc.UpdateRequest) (*rpc.UpdateResponse, error) {
	_, outputs, err := stored(request.News)
	return &rpc.UpdateResponse{Properties: outputs}, err
}

func (*small) Delete(context.Context, *rpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

func (*small) Invoke(_ context.Context, request *rpc.InvokeRequest) (*rpc.InvokeResponse, error) {
	args, err := plugin.UnmarshalProperties(request.Args, wire)
	if err != nil {
		return nil, err
	}
	result, err := plugin.MarshalProperties(resource.PropertyMap{"length": length(args)}, wire)
	return &rpc.InvokeResponse{Return: result}, err
}

type pad struct {
	pulumi.ResourceState
	Length pulumi.IntOutput `pulumi:"length"`
}

type note struct {
	pulumi.CustomResourceState
	Length pulumi.IntOutput `pulumi:"length"`
}

func (s *small) Construct(ctx context.Context, request *rpc.ConstructRequest) (*rpc.ConstructResponse, error) {
	return provider.Construct(ctx, request, s.host.EngineConn(), constructPad)
}

func constructPad(
	ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	properties, err := inputs.Map()
	if err != nil {
		return nil, err
	}
	component, child := &pad{}, &note{}
	if err := ctx.RegisterComponentResource(token, name, component, options); err != nil {
		return nil, err
	}
	properties["name"] = pulumi.String(name)
	err = ctx.RegisterResource("small:index:Note", name+"-note", properties, child, pulumi.Parent(component))
	if err != nil {
		return nil, err
	}
	component.Length = child.Length
	if err := ctx.RegisterResourceOutputs(component, pulumi.Map{"length": child.Length}); err != nil {
		return nil, err
	}
	return provider.NewConstructResult(component)
}
