// The benchmark's small resource, on terraform-plugin-framework with its default settings.
package main

import (
	"context"
	"log"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/planmodifier"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringplanmodifier"
	"github.com/hashicorp/terraform-plugin-framework/types"
)

func main() {
	options := providerserver.ServeOpts{Address: "sutler.dev/sutler/small"}
	err := providerserver.Serve(context.Background(), func() provider.Provider { return small{} }, options)
	if err != nil {
		log.Fatal(err)
	}
}

type small struct{}

func (small) Metadata(_ context.Context, _ provider.MetadataRequest, reply *provider.MetadataResponse) {
	reply.TypeName = "small"
}

func (small) Schema(context.Context, provider.SchemaRequest, *provider.SchemaResponse) {}

func (small) Configure(context.Context, provider.ConfigureRequest, *provider.ConfigureResponse) {}

func (small) DataSources(context.Context) []func() datasource.DataSource { return nil }

func (small) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{func() resource.Resource { return notes{} }}
}

type note struct {
	ID     types.String `tfsdk:"id"`
	Name   types.String `tfsdk:"name"`
	Text   types.String `tfsdk:"text"`
	Length types.Int64  `tfsdk:"length"`
}

func (n note) stored() note {
	n.ID = n.Name
	n.Length = types.Int64Value(int64(len(n.Text.ValueString())))
	return n
}

type notes struct{}

func (notes) Metadata(_ context.Context, _ resource.MetadataRequest, reply *resource.MetadataResponse) {
	reply.TypeName = "small_note"
}

func (notes) Schema(_ context.Context, _ resource.SchemaRequest, reply *resource.SchemaResponse) {
	kept := []planmodifier.String{stringplanmodifier.UseStateForUnknown()}
	replaces := []planmodifier.String{stringplanmodifier.RequiresReplace()}
	reply.Schema = schema.Schema{Attributes: map[string]schema.Attribute{
		"id":     schema.StringAttribute{Computed: true, PlanModifiers: kept},
		"name":   schema.StringAttribute{Required: true, PlanModifiers: replaces},
		"text":   schema.StringAttribute{Optional: true},
		"length": schema.Int64Attribute{Computed: true},
	}}
}

func (notes) Create(ctx context.Context, request resource.CreateRequest, reply *resource.CreateResponse) {
	var planned note
	reply.Diagnostics.Append(request.Plan.Get(ctx, &planned)...)
	reply.Diagnostics.Append(reply.State.Set(ctx, planned.stored())...)
}

func (notes) Read(ctx context.Context, request resource.ReadRequest, reply *resource.ReadResponse) {
	var prior note
	reply.Diagnostics.Append(request.State.Get(ctx, &prior)...)
	reply.Diagnostics.Append(reply.State.Set(ctx, prior.stored())...)
}

func (notes) Update(ctx context.Context, request resource.UpdateRequest, reply *resource.UpdateResponse) {
	var planned note
	reply.Diagnostics.Append(request.Plan.Get(ctx, &planned)...)
	reply.Diagnostics.Append(reply.State.Set(ctx, planned.stored())...)
}

func (notes) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

func (notes) ImportState(ctx context.Context, request resource.ImportStateRequest, reply *resource.ImportStateResponse) {
	resource.ImportStatePassthroughID(ctx, path.Root("name"), request, reply)
}
